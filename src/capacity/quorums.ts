import { countNodes, isStretched } from '../plan/nodes.js';
import { majorityOf, type Quorum } from '../plan/sizing.js';
import type { Cluster } from '../plan/types.js';
import { sortedBy, sortedUnique } from '../util/collections.js';

export interface SiteLoss {
  readonly site: string;
  /** `depends` where more nodes may hold a member than there are members, and the answer turns on which do. */
  readonly quorum: 'kept' | 'depends' | 'lost';
}

export interface QuorumFigures {
  readonly name: Quorum['name'];
  readonly members: number;
  /** Fewer than `members` where there are too few nodes. */
  readonly placed: number;
  readonly majority: number;
  /** How many members may be lost. Zero also where no majority can be placed. */
  readonly survives: number;
  /** Empty unless the cluster's nodes span sites. */
  readonly siteLosses: readonly SiteLoss[];
}

function figuresOf(
  { name, members, nodes, mostAtOneSite = Infinity }: Quorum,
  sites: readonly string[],
): QuorumFigures {
  const candidates = countNodes(nodes);
  const [placed, majority] = [Math.min(members, candidates), majorityOf(members)];
  const siteLosses = sites.map((site): SiteLoss => {
    const there = countNodes(nodes.filter((node) => node.site?.name === site));
    const [leastLeft, mostLeft] = [
      Math.max(0, placed - Math.min(there, mostAtOneSite)),
      Math.min(placed, candidates - there),
    ];
    return { site, quorum: leastLeft >= majority ? 'kept' : mostLeft >= majority ? 'depends' : 'lost' };
  });
  return { name, members, placed, majority, survives: Math.max(0, placed - majority), siteLosses };
}

export function quorumFiguresOf(cluster: Cluster, quorums: readonly Quorum[]): QuorumFigures[] {
  const sites = isStretched(cluster) ? sortedUnique(cluster.nodes.flatMap(({ site }) => site?.name ?? [])) : [];
  return sortedBy(quorums, ({ name }) => name).map((quorum) => figuresOf(quorum, sites));
}
