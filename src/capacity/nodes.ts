import { sizeOfNode, sizeOfNodes } from '../emit/demand/amounts.js';
import { countNodes, type Node } from '../plan/nodes.js';
import type { Cluster } from '../plan/types.js';
import { sortedBy, sum, unlessEmpty } from '../util/collections.js';
import { toResources, type Resources } from './resources.js';

export interface NodeSum extends Resources {
  readonly count: number;
}

export interface PoolFigures extends NodeSum {
  readonly name: string;
  readonly role: 'control-plane' | 'worker';
  readonly schedulable: boolean;
  /** The size of one machine. */
  readonly each: Resources;
}

export interface NodeFigures {
  readonly dedicatedControlPlanes: NodeSum;
  readonly schedulableControlPlanes: NodeSum;
  readonly workers: NodeSum;
  readonly total: NodeSum;
  readonly schedulable: NodeSum;
  /** Only where the cluster has some. They are in the figures above too. */
  readonly pools?: readonly PoolFigures[];
}

export interface FleetTotals {
  readonly clusters: number;
  /** Those that list no nodes, and so add nothing to the figures below. */
  readonly clustersWithoutNodes: number;
  readonly nodes: number;
  readonly controlPlanes: number;
  readonly workers: number;
  readonly cpuCores: number;
  readonly memoryBytes: number;
}

export function nodeFiguresOf(cluster: Cluster): NodeFigures | null {
  if (cluster.nodes.length === 0) return null;
  const sumOf = (counts: (node: Node) => boolean): NodeSum => {
    const nodes = cluster.nodes.filter(counts);
    return { count: countNodes(nodes), ...toResources(sizeOfNodes(nodes, cluster)) };
  };
  const pools = sortedBy(
    cluster.nodes.filter(({ isPool }) => isPool),
    ({ name }) => name,
  ).map((pool): PoolFigures => ({
    name: pool.name,
    role: pool.isControlPlane ? 'control-plane' : 'worker',
    schedulable: pool.isSchedulable,
    ...sumOf((node) => node === pool),
    each: toResources(sizeOfNode(pool, cluster)),
  }));
  return {
    dedicatedControlPlanes: sumOf(({ isSchedulable }) => !isSchedulable),
    schedulableControlPlanes: sumOf(({ isControlPlane, isSchedulable }) => isControlPlane && isSchedulable),
    workers: sumOf(({ isControlPlane }) => !isControlPlane),
    total: sumOf(() => true),
    schedulable: sumOf(({ isSchedulable }) => isSchedulable),
    pools: unlessEmpty(pools),
  };
}

export function fleetTotalsOf(clusters: readonly (NodeFigures | null)[]): FleetTotals {
  const listed = clusters.filter((each) => each !== null);
  const add = (figureOf: (figures: NodeFigures) => number): number => sum(listed.map(figureOf));
  return {
    clusters: clusters.length,
    clustersWithoutNodes: clusters.length - listed.length,
    nodes: add(({ total }) => total.count),
    controlPlanes: add(({ total, workers }) => total.count - workers.count),
    workers: add(({ workers }) => workers.count),
    cpuCores: add(({ total }) => total.cpuCores),
    memoryBytes: add(({ total }) => total.memoryBytes),
  };
}
