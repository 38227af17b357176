import { ANY } from '../analysis/fleet/workloads.js';
import type { Slot } from '../analysis/peers/slots.js';
import type { Universe } from '../analysis/peers/universe.js';
import { describeAccess } from '../analysis/sets/access.js';
import { IdSet } from '../analysis/sets/id-set.js';
import { segmentsOf, type Row } from '../analysis/sets/row.js';
import { formatCount, quote, sentenceList } from '../diagnostics/wording.js';
import { groupBy } from '../util/collections.js';

const MOST_NAMED = 12;

function placeOf({ cluster, namespace }: Slot): string {
  return namespace === ANY ? `the namespaces of ${quote(cluster)} that the fleet lacks` : `${cluster}/${namespace}`;
}

/** Workloads, and then the namespaces whose unseen pods are meant too. Empty if there are none. */
export function describePods(pods: IdSet, universe: Universe): string {
  const namesIn = (zone: Slot['zone'], nameOf: (slot: Slot) => string): string[] => {
    const ids = pods.intersect(universe.inZone(zone));
    const slots = ids.take(MOST_NAMED).map((id) => universe.slot(id));
    const names = slots.toSorted((a, b) => Number(a.namespace === ANY) - Number(b.namespace === ANY)).map(nameOf);
    return ids.size > MOST_NAMED ? [...names, `${formatCount(ids.size - MOST_NAMED)} more`] : names;
  };
  const places = namesIn('stand-in', placeOf);
  const unseen = places.length > 0 ? [`any pod in ${sentenceList(places, Infinity)}`] : [];
  return sentenceList([...namesIn('workload', ({ name }) => name), ...unseen], Infinity);
}

/** As in `east/shop/db on TCP/80; east/shop/pay on TCP/8080`. */
export function describeCallees(row: Row, universe: Universe): string {
  const parts = [...groupBy(segmentsOf(row), ({ access }) => access)].flatMap(([access, segments]) => {
    const pods = describePods(IdSet.union(segments.map(({ start, end }) => IdSet.range(start, end))), universe);
    return pods ? [`${pods} on ${describeAccess(access)}`] : [];
  });
  const rest = parts.length > MOST_NAMED ? [`${formatCount(parts.length - MOST_NAMED)} more`] : [];
  return [...parts.slice(0, MOST_NAMED), ...rest].join('; ');
}
