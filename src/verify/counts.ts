import type { Universe } from '../analysis/peers/universe.js';
import { hostNetworkPod } from '../analysis/rules.js';
import { IdSet } from '../analysis/sets/id-set.js';
import { nameOfEnd } from '../plan/ends.js';
import type { Direction } from '../plan/types.js';
import type { Intent } from './intent.js';
import type { EndOutline } from './outline.js';

/** The figures of the summary that come from the tree as it was read back. */
export interface Counts {
  readonly flows: number;
  /** Workloads on the host's network. */
  readonly onHost: number;
}

function countOutside(ends: readonly EndOutline[]): number {
  const outside = ends.filter(({ type }) => type !== 'pods');
  return outside.length < 2 ? outside.length : new Set(outside.map(nameOfEnd)).size;
}

/** As `flows` counts them: one for each pair of peers, without DNS, stand-ins and a workload's flow to itself. */
function declaredCount(intent: Intent, universe: Universe): number {
  const workloads = universe.inZone('workload');
  const othersOf = (direction: Direction, id: number): EndOutline[] => {
    const ends: EndOutline[] = [];
    for (const { wishes } of intent.wishesOf(direction, id)) {
      for (const { flow } of wishes) if (flow) ends.push(direction === 'egress' ? flow.to : flow.from);
    }
    return ends;
  };
  let count = 0;
  for (const id of workloads) {
    const calls = othersOf('egress', id);
    const pods = calls.map((to) => (to.type === 'pods' ? intent.podsOf(to) : IdSet.EMPTY));
    const callees = IdSet.union(pods).intersect(workloads);
    count += callees.size - Number(callees.has(id)) + countOutside(calls) + countOutside(othersOf('ingress', id));
  }
  return count;
}

export function countsOf(intent: Intent, universe: Universe): Counts {
  const onHost = universe.population(0).fleet.notices.filter(({ rule }) => rule === hostNetworkPod).length;
  return { flows: declaredCount(intent, universe), onHost };
}
