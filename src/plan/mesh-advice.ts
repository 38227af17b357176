import { overlaps } from '../net/addresses.js';
import { pairs } from '../util/collections.js';
import { declaresCilium } from './topology.js';
import type { Cluster } from './types.js';

const USES = ['podCidrs', 'serviceCidrs', 'nodeCidrs'] as const;
type Use = (typeof USES)[number];

/** Whether two of the clusters have an address in common, in other than the uses that both may have it for. */
function overlapIn(clusters: readonly Cluster[], ...tolerated: readonly Use[]): boolean {
  const ranges = clusters.flatMap((cluster) =>
    USES.flatMap((use) => cluster[use].map((cidr) => ({ cluster, use, cidr }))),
  );
  return [...pairs(ranges)].some(
    ([a, b]) => a.cluster !== b.cluster && overlaps(a.cidr, b.cidr) && !(a.use === b.use && tolerated.includes(a.use)),
  );
}

/** One sentence for the hint of a mesh that cannot work: the kind that would join these clusters as they are. */
export function meshThatWouldWork(clusters: readonly Cluster[]): string {
  const withCilium = clusters.filter(declaresCilium);
  const alone = 'leave them unmeshed, and publish across the sites with expose()';
  if (withCilium.length === 0) {
    return `As they are, submariner()${overlapIn(clusters, 'nodeCidrs') ? ' with Globalnet' : ''} can join these clusters.`;
  }
  if (withCilium.length < clusters.length) {
    return `As they are, no mesh can join these clusters, since ClusterMesh needs Cilium in all and Submariner in none: ${alone}.`;
  }
  return overlapIn(clusters, 'serviceCidrs', 'nodeCidrs')
    ? `Only submariner() with Globalnet allows overlapping ranges, and it does not support Cilium. As they are, ${alone}.`
    : 'As they are, clusterMesh() can join these clusters.';
}
