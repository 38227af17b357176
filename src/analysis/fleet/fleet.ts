import type { Assumptions } from '../cilium-setup.js';
import type { Notice, Snapshot } from '../input/types.js';
import { textAt } from '../labels.js';
import { UNNAMED_CLUSTER } from '../policy/cilium-labels.js';
import { readCluster, type Cluster } from './cluster.js';

/** A snapshot, read. */
export interface Fleet {
  readonly snapshot: Snapshot;
  readonly clusters: readonly Cluster[];
  /** For each cluster, those whose pods its own can reach at all, itself included. */
  readonly reach: ReadonlyMap<Cluster, readonly Cluster[]>;
  readonly notices: readonly Notice[];
}

/** The value of the cluster label on its pods. */
export function ciliumNameOf({ cilium }: Cluster): string | undefined {
  return cilium && (cilium.name ?? UNNAMED_CLUSTER);
}

/** Cilium's own list of peers decides where there is one. Clusters that say nothing are taken to be meshed. */
function connects(from: Cluster, to: Cluster, { isGenerated }: Snapshot): boolean {
  if (!from.cilium || !to.cilium) return false;
  if (from.cilium.peers) return from.cilium.peers.includes(ciliumNameOf(to) ?? '');
  if (!isGenerated) return true;
  const [own, other] = [from, to].map(({ source }) => textAt(source.facts.get('mesh')));
  return !from.cilium.release && own !== undefined && own === other;
}

export function readFleet(snapshot: Snapshot, assumptions: Assumptions = {}): Fleet {
  const { isGenerated } = snapshot;
  const clusters = snapshot.clusters.map((each) => readCluster(each, isGenerated ? {} : assumptions, isGenerated));
  const isMeshed = (a: Cluster, b: Cluster): boolean =>
    a === b || (connects(a, b, snapshot) && connects(b, a, snapshot));
  return {
    snapshot,
    clusters,
    reach: new Map(clusters.map((cluster) => [cluster, clusters.filter((other) => isMeshed(cluster, other))])),
    notices: [...snapshot.notices, ...clusters.flatMap(({ notices }) => notices)],
  };
}
