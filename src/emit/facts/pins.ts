import { reachable } from '../../plan/flows.js';
import type { Cluster, End, Flow, Plan, Pods } from '../../plan/types.js';
import { groupBy } from '../../util/collections.js';

function nameOf(end: End): string {
  return end.type === 'pods' ? (end.app?.id ?? end.namespace?.name ?? '*') : '';
}

/** `flows` are those of one declaration between two ends. */
function isPinned(flows: readonly [Flow, ...Flow[]], plan: Plan): boolean {
  const [{ from, to }] = flows;
  const clustersOf = ({ app, namespace }: Pods): readonly Cluster[] => (app ?? namespace ?? plan).clusters;
  const omits = (side: 'from' | 'to', clusters: readonly Cluster[]): boolean => {
    const seen = new Set(flows.map((flow) => flow[side]).map((end) => end.type === 'pods' && end.cluster));
    return clusters.some((cluster) => !seen.has(cluster));
  };
  if (from.type !== 'pods') return to.type === 'pods' && omits('to', clustersOf(to));
  if (omits('from', clustersOf(from))) return true;
  if (to.type !== 'pods') return false;
  const reached = clustersOf(from).flatMap((cluster) => reachable(cluster, clustersOf(to), to.app, plan));
  return omits('to', reached);
}

/** The flows that were declared for only some of the clusters in which their ends run, as with `in()`. */
export function pinnedFlowsOf(plan: Plan): Set<Flow> {
  const declarations = [...groupBy(plan.flows, ({ place }) => place.at).values()].flatMap((own) => [
    ...groupBy(own, ({ place, from, to }) => JSON.stringify([place.prop, nameOf(from), nameOf(to)])).values(),
  ]);
  return new Set(declarations.filter((flows) => isPinned(flows, plan)).flat());
}
