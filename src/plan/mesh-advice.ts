import { overlaps } from '../net/addresses.js';
import { pairs } from '../util/collections.js';
import { valueAt } from '../util/records.js';
import type { Cluster } from './types.js';

function overlapIn(clusters: readonly Cluster[], ...uses: readonly ('podCidrs' | 'serviceCidrs')[]): boolean {
  const rangesOf = (cluster: Cluster): Cluster['podCidrs'] => uses.flatMap((use) => cluster[use]);
  return [...pairs(clusters)].some(([a, b]) =>
    rangesOf(a).some((one) => rangesOf(b).some((two) => overlaps(one, two))),
  );
}

/** One sentence for the hint of a mesh that cannot work: the kind that would join these clusters as they are. */
export function meshThatWouldWork(clusters: readonly Cluster[]): string {
  const withCilium = clusters.filter(({ props }) => valueAt(props.cni, 'provider') === 'cilium');
  const alone = 'leave them unmeshed, and publish across the sites with expose()';
  if (withCilium.length === 0) {
    const overlapping = overlapIn(clusters, 'podCidrs', 'serviceCidrs');
    return `As they are, submariner()${overlapping ? ' with Globalnet' : ''} can join these clusters.`;
  }
  if (withCilium.length < clusters.length) {
    return `As they are, no mesh can join these clusters, since ClusterMesh needs Cilium in all and Submariner in none: ${alone}.`;
  }
  return overlapIn(clusters, 'podCidrs')
    ? `As they are, no mesh can join these clusters, since only Submariner with Globalnet allows overlapping pod ranges, and it does not support Cilium: ${alone}.`
    : 'As they are, clusterMesh() can join these clusters.';
}
