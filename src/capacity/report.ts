import { demandsOfSystems, demandsOfWorkloads, totalOf } from '../emit/demand/demands.js';
import { Eligibility } from '../emit/demand/eligibility.js';
import { sizingsOf, type SizedFleet } from '../emit/demand/sizings.js';
import { workloadsAmong } from '../emit/demand/workloads.js';
import type { Emitted } from '../emit/rules/emitted.js';
import { classOf, type ClusterClass } from '../plan/classes.js';
import { sortedBy } from '../util/collections.js';
import { valueAt } from '../util/records.js';
import { addressFiguresOf, type AddressFigures } from './addresses.js';
import { nodeFiguresOf, type NodeFigures } from './nodes.js';
import { quorumFiguresOf, type QuorumFigures } from './quorums.js';
import { requestFiguresOf, type RequestFigures } from './requests.js';
import { storageFiguresOf, type StorageFigures } from './storage.js';
import { fleetTotalsOf, type FleetTotals } from './totals.js';
import { uncountedIn, type Uncounted } from './uncounted.js';

// The fields of these types, and of those that they lead to, are the JSON of `plan capacity`: never rename one.

export interface ClusterCapacity {
  readonly name: string;
  readonly class?: ClusterClass;
  readonly nodes: NodeFigures | null;
  readonly requests: RequestFigures;
  readonly uncounted: Uncounted;
  readonly quorums: readonly QuorumFigures[];
  readonly addresses: readonly AddressFigures[];
  readonly storage: StorageFigures | null;
}

export interface CapacityReport {
  readonly clusters: readonly ClusterCapacity[];
  readonly totals: FleetTotals;
}

function capacityOfCluster(emitted: Emitted, fleet: SizedFleet): ClusterCapacity {
  const { cluster, entries } = emitted;
  const sizings = sizingsOf(emitted, fleet);
  const reservations = sizings.flatMap((sizing) => sizing.reservations);
  const quorums = sizings.flatMap((sizing) => sizing.quorums);
  const storage = sizings.find((sizing) => sizing.storage)?.storage;

  const eligibility = new Eligibility(cluster);
  const workloads = workloadsAmong(entries);
  const reserved = demandsOfSystems(reservations, eligibility);
  const onPodNetwork = workloads.filter(({ template }) => valueAt(template.spec, 'hostNetwork') !== true);
  const addressed = totalOf([...demandsOfWorkloads(onPodNetwork, eligibility), ...reserved]);
  return {
    name: cluster.name,
    class: classOf(cluster, emitted.plan),
    nodes: nodeFiguresOf(cluster),
    requests: requestFiguresOf(cluster, workloads, [...demandsOfWorkloads(workloads, eligibility), ...reserved]),
    uncounted: uncountedIn(emitted, workloads),
    quorums: quorumFiguresOf(cluster, quorums),
    addresses: addressFiguresOf(emitted, addressed.pods),
    storage: storage ? storageFiguresOf(storage) : null,
  };
}

/** Of the clusters named, or else of all. */
export function capacityOf(fleet: SizedFleet, names?: readonly string[]): CapacityReport {
  const shown = fleet.outputs.filter(({ cluster }) => names?.includes(cluster.name) ?? true);
  const clusters = sortedBy(shown, ({ cluster }) => cluster.name).map((each) => capacityOfCluster(each, fleet));
  return { clusters, totals: fleetTotalsOf(clusters) };
}
