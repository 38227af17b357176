import { getOrAdd, isDefined } from '../../util/collections.js';
import type { Universe } from '../peers/universe.js';
import { IdSet } from '../sets/id-set.js';
import { accessAt, compact, NO_ROW, restrict, rowOf, subtractRows, type Row } from '../sets/row.js';

/**
 * A set of flows, as a row for each pod. `outbound` is whom the pod calls, pods and outside peers alike. `inbound` is
 * only the outside peers that call it, since callers that are pods have a row of their own.
 */
export interface Relation {
  readonly outbound: readonly Row[];
  readonly inbound: readonly Row[];
}

export type Side = keyof Relation;

export function rowAt(relation: Relation, side: Side, id: number): Row {
  return relation[side][id] ?? NO_ROW;
}

export function mapRows(relation: Relation, map: (row: Row, id: number, side: Side) => Row): Relation {
  const mapped = (side: Side): Row[] => relation[side].map((row, id) => (row.length === 0 ? row : map(row, id, side)));
  return { outbound: mapped('outbound'), inbound: mapped('inbound') };
}

export function subtractRelations(relation: Relation, other: Relation): Relation {
  return mapRows(relation, (row, id, side) => subtractRows(row, rowAt(other, side, id)));
}

export function isEmptyRelation({ outbound, inbound }: Relation): boolean {
  return [outbound, inbound].every((rows) => rows.every((row) => row.length === 0));
}

/** Counts every kind of pod as its workload, which can then do whatever any of its pods can. */
export function byWorkload(relation: Relation, universe: Universe): Relation {
  const variants = universe.inZone('variant');
  if (variants.isEmpty) return relation;
  const workloadOf = (id: number): number => universe.slot(id).parent ?? id;
  const sets = new Map<IdSet, IdSet>();
  const merged = (peers: IdSet): IdSet =>
    peers.overlaps(variants)
      ? getOrAdd(sets, peers, () =>
          IdSet.union([peers.subtract(variants), IdSet.of([...peers.intersect(variants)].map(workloadOf))]),
        )
      : peers;
  const gathered = (rows: readonly Row[]): Row[] => {
    const result = [...rows];
    for (const id of variants) {
      result[workloadOf(id)] = compact([...(result[workloadOf(id)] ?? []), ...(rows[id] ?? [])]);
      result[id] = NO_ROW;
    }
    return result;
  };
  const whole = { outbound: gathered(relation.outbound), inbound: gathered(relation.inbound) };
  return mapRows(whole, (row) => compact(row.map(({ peers, access }) => ({ peers: merged(peers), access }))));
}

/** Leaves a witness only the flows that set it apart from the other unseen pods, and from the visible ones like it. */
export function withoutImplied(relation: Relation, universe: Universe): Relation {
  const witnesses = universe.inZone('witness');
  const modelsOf = (id: number): number[] => {
    const { zone, parent, like } = universe.slot(id);
    return zone === 'witness' ? [parent, like].filter(isDefined) : [];
  };
  const pruned = new Map<IdSet, IdSet>();
  const withoutCopies = (peers: IdSet): IdSet =>
    getOrAdd(pruned, peers, () =>
      peers.subtract(
        IdSet.of([...peers.intersect(witnesses)].filter((id) => modelsOf(id).some((model) => peers.has(model)))),
      ),
    );

  return mapRows(relation, (whole, id, side) => {
    const own = modelsOf(id).reduce((left, model) => subtractRows(left, rowAt(relation, side, model)), whole);
    if (restrict(own, witnesses).length === 0) return own;
    const row = own.flatMap(({ peers, access }) => rowOf(withoutCopies(peers), access));
    const left = new Set(restrict(row, witnesses).flatMap(({ peers }) => [...peers]));
    const implied = [...left].flatMap((each) =>
      modelsOf(each).flatMap((model) => rowOf(IdSet.of([each]), accessAt(whole, model))),
    );
    return subtractRows(row, implied);
  });
}
