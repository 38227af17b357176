import { countNodes, type Node } from '../../plan/nodes.js';
import type { Reservation } from '../../plan/sizing.js';
import { groupBy } from '../../util/collections.js';
import { byResource, millicores, combined, times, type Amounts } from './amounts.js';
import { wishesOf, type Eligibility } from './eligibility.js';
import type { WorkloadType, Workload } from './workloads.js';

/** Pods that come from the same kind of source, and may run on the same nodes. */
export interface Demand {
  readonly source: WorkloadType | Reservation;
  readonly amounts: Amounts;
  /** Empty where no node is listed, or none will do. */
  readonly nodes: readonly Node[];
  /** True for pods that belong to their one node, or evenly to the machines of one pool, and that no other takes over. */
  readonly isTied: boolean;
}

export function totalOf(demands: readonly Demand[]): Amounts {
  return combined(demands.map(({ amounts }) => amounts));
}

/** A DaemonSet that asks for machines by name has pods on that many of a pool's at most, and it is not known on which. */
function demandsOfDaemons(daemons: readonly Workload[], nodes: readonly Node[], eligibility: Eligibility): Demand[] {
  const source = 'daemon';
  const pools = eligibility.listOf(nodes.filter(({ isPool }) => isPool));
  const byNames = groupBy(daemons, ({ template }) =>
    pools.length > 0 ? eligibility.unlistedNamesIn(wishesOf(template.spec)) : Infinity,
  );
  return [...byNames].flatMap(([names, alike]) => {
    const each = combined(alike.map((daemon) => daemon.each));
    const isEverywhere = names === Infinity;
    const tied = nodes
      .filter(({ isPool }) => isEverywhere || !isPool)
      .map((node): Demand => ({
        source,
        amounts: times(each, node.count),
        nodes: eligibility.listOf([node]),
        isTied: true,
      }));
    if (isEverywhere) return tied;
    return [...tied, { source, amounts: times(each, Math.min(names, countNodes(pools))), nodes: pools, isTied: false }];
  });
}

export function demandsOfWorkloads(workloads: readonly Workload[], eligibility: Eligibility): Demand[] {
  const byNodes = groupBy(workloads, ({ template }) => eligibility.nodesFor(wishesOf(template.spec)));
  return [...byNodes].flatMap(([nodes, neighbours]) =>
    [...groupBy(neighbours, ({ type }) => type)].flatMap(([source, alike]): Demand[] => {
      if (source === 'daemon') return demandsOfDaemons(alike, nodes, eligibility);
      return [{ source, amounts: combined(alike.map(({ each, count }) => times(each, count))), nodes, isTied: false }];
    }),
  );
}

export function demandsOfSystems(reservations: readonly Reservation[], eligibility: Eligibility): Demand[] {
  return reservations.map((source) => {
    const { node, pods, cpu, memory } = source;
    const nodes = node ? eligibility.listOf([node]) : eligibility.schedulable;
    const amounts = times({ pods, cpu: millicores(cpu), memory: Math.ceil(memory) }, node?.count ?? 1);
    return { source, amounts, nodes, isTied: node !== undefined };
  });
}

/** What the tied ones among `demands` take of a node, or of each machine of a pool. */
export function tiedAmounts(demands: readonly Demand[]): (node: Node) => Amounts {
  const byNode = groupBy(
    demands.filter(({ isTied }) => isTied),
    ({ nodes }) => nodes[0],
  );
  return (node) => {
    const total = totalOf(byNode.get(node) ?? []);
    return byResource((resource) => total[resource] / node.count);
  };
}
