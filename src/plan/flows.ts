import type { Report, Rule } from '../diagnostics/rule.js';
import { listOf, quote } from '../diagnostics/wording.js';
import type { CallProps } from '../model/allow.js';
import { asList, groupBy, sortedBy } from '../util/collections.js';
import { isUnset } from '../util/records.js';
import { describePods } from './apps.js';
import { below, type Call } from './calls.js';
import { nameOfEnd } from './ends.js';
import { unclearPorts, portsOfTarget, type PortsIn } from './flow-ports.js';
import type { PodsReference, Reference } from './references.js';
import type { Mesh } from './mesh.js';
import type { App, Cluster, End, Flow, HttpRequest, Namespace, Place } from './types.js';
import { unsetFinding, undefinedValue } from './rules/undefined-values.js';

export const unreachableTarget: Rule = {
  code: 'unreachable-target',
  severity: 'error',
  why: 'A flow stays inside each cluster, unless its target is an app with `share` and both clusters are in one mesh. A caller with no instance to reach would get half a rule and no connection.',
  example: {
    source: `const pay = app({ name: 'pay', namespace: shop, clusters: [east], image, ports: { grpc: 50051 } })
app({ name: 'web', namespace: shop, image, calls: [pay] })`,
    fix: ['[east],', `[east], share: 'local-first',`],
  },
};

export const impossibleFlow: Rule = {
  code: 'impossible-flow',
  severity: 'error',
  why: 'Policy applies to pods, so one end of a flow must be pods. A host name can only be called, since nothing tells the name of a caller.',
  example: { source: `allow({ from: world(), to: nodes(22) })`, fix: ['world()', 'shop'] },
};

export interface Scope {
  readonly clusters: readonly Cluster[];
  readonly meshes: readonly Mesh[];
  readonly meshOf: ReadonlyMap<Cluster, Mesh>;
  readonly apps: readonly App[];
}

/** The instances of a shared app that one flow lets one cluster reach. */
export interface Reach {
  readonly app: App;
  readonly from: Cluster;
  readonly to: readonly Cluster[];
}

export interface ResolvedFlows {
  readonly flows: readonly Flow[];
  readonly reaches: readonly Reach[];
  readonly lacksFlows: boolean;
  /** Whether a reported mistake may have cost `caller` a flow. */
  mayLackFlows(caller: App): boolean;
}

/** Those of `clusters` in which a pod in `from` can reach `app`. */
export function reachable(
  from: Cluster,
  clusters: readonly Cluster[],
  app: App | undefined,
  { meshOf }: Pick<Scope, 'meshOf'>,
): Cluster[] {
  const mesh = app?.props.share && meshOf.get(from);
  return clusters.filter((cluster) => cluster === from || (mesh && meshOf.get(cluster) === mesh));
}

export function resolveFlows(calls: Iterable<Call>, scope: Scope, report: Report): ResolvedFlows {
  const flows: Flow[] = [];
  const reaches: Reach[] = [];
  const shortOfFlows = new Set<App | Namespace | undefined>();
  const appsOf = groupBy(scope.apps, (app) => app.namespace);

  function connect(caller: Reference, target: Reference, portsIn: PortsIn, call: Call): boolean {
    const [from, to] = [caller.end, target.end];
    const clusters = from.type === 'pods' ? from.clusters : undefined;
    const place = (from.type === 'pods' ? target : caller).place;
    let complete = true;
    for (const cluster of clusters ?? (to.type === 'pods' ? to.clusters : undefined) ?? scope.clusters) {
      const app = to.type === 'pods' && from.type === 'pods' ? to.app : undefined;
      const reached = to.type === 'pods' && to.clusters ? reachable(cluster, to.clusters, app, scope) : [cluster];
      const ports = portsIn(cluster);
      if (to.type === 'pods' && from.type === 'pods' && reached.length === 0) {
        reportUnreachable({ from, cluster, to, place: target.place }, scope, report);
      }
      if (!ports || reached.length === 0) {
        complete = false;
        continue;
      }
      if (app?.props.share) reaches.push({ app, from: cluster, to: reached });
      for (const other of reached) {
        const http = requestsOf(call.props.http);
        const ends = { from: endIn(from, cluster), to: endIn(to, other) };
        flows.push({ ...ends, ports, http, reason: call.reason, place, bandwidthMbps: call.props.bandwidthMbps });
      }
    }
    return complete;
  }

  for (const call of calls) {
    const { ports } = call.props;
    const listed = ports === undefined ? undefined : { ports: asList(ports), place: below(call.place, 'ports') };
    for (const target of call.targets) {
      const portsIn = target && !call.portsFaulty ? portsOfTarget(target, listed, appsOf, report) : undefined;
      if (portsIn && isUnset(call.props, 'ports') && !(target?.namedPorts ?? target?.ports)) {
        const finding = unsetFinding(['ports'], "the flow opens its target's usual port");
        report(undefinedValue, { ...below(call.place, 'ports'), ...finding });
      }
      for (const caller of call.callers) {
        const possible = caller && target && isPossible(caller, target, report);
        if (possible && portsIn && connect(caller, target, portsIn, call)) continue;
        if (!caller || caller.end.type === 'pods') shortOfFlows.add(subjectOf(caller));
      }
    }
  }
  const mayLackFlows = (app: App): boolean =>
    app.faulty.has('calls') ||
    app.faulty.has('overrides') ||
    [app, app.namespace, undefined].some((each) => shortOfFlows.has(each));
  return { flows, reaches, mayLackFlows, lacksFlows: shortOfFlows.size > 0 || scope.apps.some(mayLackFlows) };
}

function subjectOf(reference: Reference | undefined): App | Namespace | undefined {
  return reference?.end.type === 'pods' ? (reference.end.app ?? reference.end.namespace) : undefined;
}

function endIn(end: Reference['end'], cluster: Cluster): End {
  return end.type === 'pods' ? { type: 'pods', cluster, namespace: end.namespace, app: end.app } : end;
}

function requestsOf(http: CallProps['http']): HttpRequest[] | undefined {
  if (http === undefined) return undefined;
  const requests = asList(http).flatMap(({ method, path }) => [method].flat().map((each) => ({ method: each, path })));
  const unique = new Map(requests.map((request) => [JSON.stringify(request), request]));
  return sortedBy(unique, ([key]) => key).map(([, request]) => request);
}

function isPossible(caller: Reference, target: Reference, report: Report): boolean {
  const [from, to] = [caller.end, target.end];
  const refuse = (rule: Rule, message: string, hint: string): false => {
    report(rule, { ...caller.place, message, hint });
    return false;
  };
  if (caller.ports ?? caller.namedPorts) {
    return refuse(
      unclearPorts,
      'The caller of a flow has ports.',
      'Put the ports on the target; source ports are not filtered.',
    );
  }
  if (from.type === 'fqdn') {
    return refuse(
      impossibleFlow,
      `The host name ${quote(from.name)} cannot be a caller.`,
      'Use cidr() with its addresses.',
    );
  }
  if (from.type !== 'pods' && to.type !== 'pods') {
    const message = `Neither ${nameOfEnd(from)} nor ${nameOfEnd(to)} is a pod.`;
    return refuse(impossibleFlow, message, 'Make one end an app, a namespace or anyPod().');
  }
  return true;
}

interface Attempt {
  readonly from: PodsReference;
  readonly cluster: Cluster;
  readonly to: PodsReference;
  readonly place: Place;
}

function reportUnreachable({ from, cluster, to, place }: Attempt, scope: Scope, report: Report): void {
  if (to.app?.faulty.has('share') || scope.meshes.some(({ incomplete }) => incomplete)) return;
  const clusters = to.clusters ?? [];
  const meshed = scope.meshOf.get(cluster)?.members.some((member) => clusters.includes(member));
  const pin = 'pin the caller with in(cluster)';
  const isPinnedAway = (to.app ?? to.namespace)?.clusters.includes(cluster) ?? true;
  const elsewhere = isPinnedAway
    ? `or call it in ${quote(cluster.name)}`
    : `run it in ${quote(cluster.name)} too, or ${pin}`;
  report(unreachableTarget, {
    ...place,
    message: `In ${quote(cluster.name)}, ${describePods(from)} cannot reach ${describePods(to)}${isPinnedAway ? '' : ', which is only'} in ${listOf(clusters.map(({ name }) => quote(name)))}.`,
    hint: !to.app
      ? `Only a flow to an app with share crosses clusters. Name the app, or ${pin}.`
      : meshed
        ? `Give ${quote(to.app.name)} share: 'local-first', ${elsewhere}.`
        : `Join the clusters in a mesh that the fleet includes${to.app.props.share ? '' : ' and give the app share'}, ${elsewhere}.`,
  });
}
