import type { Check, Finding } from '../../diagnostics/rule.js';
import { quote } from '../../diagnostics/wording.js';
import { intersects, singlePort } from '../../net/ports.js';
import { groupBy } from '../../util/collections.js';
import { describePods } from '../apps.js';
import { covers } from '../ends.js';
import { dialledPort } from '../expose/entrances.js';
import type { Exposure } from '../expose/types.js';
import type { Cluster, Flow, Plan, Pods } from '../types.js';

/** Pods whose own policy does not keep them from an entrance: their egress is open, or a flow of theirs covers it. */
interface Bystander {
  readonly pods: Pods;
  readonly flow?: Flow;
}

function bystandersByCluster({ placements, flows }: Plan): Map<Cluster, Bystander[]> {
  const open = placements
    .filter(({ guest, denies, namespace }) => !guest && !denies.egress && namespace.create)
    .map(({ cluster, namespace }): Bystander => ({ pods: { type: 'pods', cluster, namespace } }));
  const leaving = flows.flatMap((flow): Bystander[] =>
    flow.from.type === 'pods' && flow.to.type !== 'pods' && !flow.through ? [{ pods: flow.from, flow }] : [],
  );
  return groupBy([...open, ...leaving], ({ pods }) => pods.cluster);
}

function reaches({ flow }: Bystander, exposure: Exposure): boolean {
  if (!flow) return true;
  const address = exposure.via.type === 'ingress' ? undefined : exposure.via.address;
  const isCovered = address
    ? covers(flow.to, { type: 'cidr', ranges: [address], except: [] })
    : flow.to.type === 'world';
  return (
    isCovered &&
    exposure.ports.some((port) => intersects(flow.ports, singlePort(port.protocol, dialledPort(exposure, port))))
  );
}

function* otherCallers(plan: Plan): Generator<Finding> {
  const admitting = plan.exposures.filter(
    ({ callers, from }) => callers.length > 0 && from.every(({ type }) => type === 'cidr'),
  );
  const bystanders = admitting.length > 0 ? bystandersByCluster(plan) : undefined;
  for (const exposure of admitting) {
    const { declared, app, callers } = exposure;
    for (const cluster of new Set(callers.map((each) => each.cluster))) {
      const other = bystanders
        ?.get(cluster)
        ?.find((each) => reaches(each, exposure) && !callers.some((caller) => covers(caller, each.pods)));
      if (!other) continue;
      const because = other.flow ? 'has a flow that covers its address' : 'leaves egress open';
      yield {
        at: declared,
        prop: ['from'],
        other: other.flow?.place.at ?? other.pods.namespace,
        message: `${quote(app.id)} knows its callers in ${quote(cluster.name)} only by that cluster's addresses, so it also lets in ${describePods(other.pods)}, which ${because}.`,
        hint: `${other.flow ? 'Narrow that flow' : 'Deny egress there'}, or name the whole cluster in from.`,
      };
    }
  }
}

/** A rule for an address cannot tell the hosts behind it apart. */
function* otherTargets({ exposures, flows }: Plan): Generator<Finding> {
  const entranceOf = ({ via, cluster }: Exposure): unknown =>
    via.type === 'ingress' ? `${cluster.name} ${via.controller.id}` : via;
  const behind = groupBy(exposures, entranceOf);
  for (const [through, own] of groupBy(flows, (flow) => flow.through)) {
    const callers = own.flatMap(({ from }) => (from.type === 'pods' ? [from] : []));
    for (const other of through ? (behind.get(entranceOf(through)) ?? []) : []) {
      if (!through || other === through || other.from.some(({ type }) => type === 'world')) continue;
      const stranger = callers.find((caller) => !other.callers.some((each) => covers(each, caller)));
      if (!stranger) continue;
      yield {
        at: through.declared,
        prop: ['via'],
        other: other.declared,
        message: `${quote(through.app.id)} shares its address with ${quote(other.app.id)}, so ${describePods(stranger)} may call that too, which does not admit it.`,
        hint: 'Give it a gateway() or a loadBalancer() of its own.',
      };
    }
  }
}

export const entranceShared: Check<Plan> = {
  code: 'entrance-shared',
  severity: 'warning',
  waivable: true,
  why: "Without a mesh, a target sees a caller's cluster and not its pod, and a caller sees an address and not an app. Only the caller's egress policy keeps other pods and other environments out.",
  example: {
    source: `const home = cluster({ name: 'home', kubernetes: '1.34.3', nodeCidr: '172.16.1.0/24' })
const bank = namespace({ name: 'bank', clusters: [plain] })
const ledger = app({ name: 'ledger', namespace: bank, image, ports: { http: 8080 } })
const web = app({ name: 'web', namespace: namespace({ name: 'cart', clusters: [home] }), image, calls: [ledger] })
expose({ to: ledger, from: web, via: loadBalancer({ address: '172.16.2.10' }) })
namespace({ name: 'tools', clusters: [home], defaultDeny: false })`,
    fix: [', defaultDeny: false', ''],
  },
  *check(plan) {
    yield* otherCallers(plan);
    yield* otherTargets(plan);
  },
};
