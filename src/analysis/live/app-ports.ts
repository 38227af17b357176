import { listOf } from '../../diagnostics/wording.js';
import { groupBy, sortedUnique } from '../../util/collections.js';
import type { Cluster } from '../fleet/cluster.js';
import type { Fleet } from '../fleet/fleet.js';
import { servicesIn, type ServicePort } from '../fleet/services.js';
import { objectKey } from '../input/distinct.js';
import { carries } from '../labels.js';
import { traitsOf } from '../peers/members.js';
import { isAboutPod, NAMESPACE, satisfies, valuesOf, type Selector } from '../policy/selector.js';
import type { PolicyRule } from '../policy/types.js';
import { Access } from '../sets/access.js';
import { placesOf, type App } from './apps.js';
import { appPortMismatch, unlistedPort } from './rules.js';
import type { Scene } from './scene.js';
import type { LiveFinding } from './types.js';

/** An egress rule that names some pods of one namespace. */
interface Call {
  readonly rule: PolicyRule;
  readonly selector: Selector;
}

/** Those of any cluster that can reach this one, by the namespace that they name. */
export function callsInto({ clusters }: Fleet, cluster: Cluster): ReadonlyMap<string | undefined, readonly Call[]> {
  const calls = clusters.flatMap((each) =>
    each.policies
      .flatMap(({ rules }) => rules.filter(({ direction }) => direction === 'egress'))
      .flatMap((rule) =>
        rule.peers.flatMap((peer) =>
          peer.type === 'pods' && (each === cluster || !peer.isLocal) && peer.selector.some(isAboutPod)
            ? [{ rule, selector: peer.selector }]
            : [],
        ),
      ),
  );
  return groupBy(calls, ({ selector }) => valuesOf(selector, NAMESPACE)?.[0]);
}

/** What the rules that single an app out lead to: its own for ingress, and those of its callers. */
function portsCalled({ cluster }: Scene, { assumed, policies }: App, calls: readonly Call[]): Access {
  const traits = traitsOf({ cluster: cluster.name, pod: assumed }, cluster);
  const ingress = policies.flatMap(({ rules }) => rules.filter(({ direction }) => direction === 'ingress'));
  const egress = calls.filter(({ selector }) => satisfies(traits, selector)).map(({ rule }) => rule);
  const allowing = [...ingress, ...egress].filter(({ denies, peers }) => !denies && peers.length > 0);
  // A rule for every port of a protocol says nothing about any one of them.
  const isOpen = (access: Access): boolean => access.ranges.some(({ first, last }) => first === 1 && last === 65535);
  return Access.union(allowing.map(({ access }) => access).filter((access) => !isOpen(access)));
}

/** The Services of the chart, or of whoever deploys the app. Those of the tree only repeat what was declared. */
function foreignServicePorts({ cluster, dump }: Scene, { assumed, pods }: App): ServicePort[] {
  const declared = new Set(
    cluster.services
      .filter(({ namespace }) => namespace === assumed.namespace)
      .map(({ manifest }) => objectKey(manifest)),
  );
  return servicesIn(dump.manifests.filter(({ namespace }) => namespace === assumed.namespace))
    .filter(({ manifest, selector }) => selector.size > 0 && !declared.has(objectKey(manifest)))
    .filter(({ selector }) => pods.some(({ labels }) => carries(labels, selector)))
    .flatMap(({ ports }) => ports);
}

/** A container need not list its ports, so pods that show none at all are not judged. */
export function portFindings(scene: Scene, app: App, calls: readonly Call[] = []): LiveFinding[] {
  const services = foreignServicePorts(scene, app);
  const real = Access.union([
    ...app.pods.flatMap(({ ports }) => ports.map(({ port, protocol }) => Access.port(port, protocol))),
    ...services.flatMap(({ target, protocol }) => (typeof target === 'number' ? [Access.port(target, protocol)] : [])),
  ]);
  if (real.isEmpty) return [];
  const called = portsCalled(scene, app, calls);
  const absent = Access.ports(called.ranges.filter((range) => !Access.ports([range]).overlaps(real)));
  if (absent.isEmpty) return [];

  const message = `Flows lead to ${listOf(absent.portNames)} of ${app.name}, but its pods have only ${listOf(real.portNames)}.`;
  const places = placesOf(scene, app, app.pods[0]);
  const mapped = services.filter(({ port, protocol }) => absent.overlaps(Access.port(port, protocol)));
  if (mapped.length > 0) {
    const pairs = sortedUnique(mapped.map(({ port, target }) => `${port} to ${target}`));
    const hint = `A Service maps ${listOf(pairs)}. Give the app's port the pod's number as its targetPort.`;
    return [{ rule: appPortMismatch, message, hint, ...places }];
  }
  // A port that nothing calls is likely the one that was meant.
  const rule = real.subtract(called).isEmpty ? unlistedPort : appPortMismatch;
  const hint = 'Declare the port that the pods listen on. If they do listen on this one, list it among their ports.';
  return [{ rule, message, hint, ...places }];
}
