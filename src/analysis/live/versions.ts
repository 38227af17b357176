import { readFleet } from '../fleet/fleet.js';
import { connectivityOf } from '../flows/connectivity.js';
import { Enforcement } from '../flows/enforcement.js';
import { byWorkload, isEmptyRelation, subtractRelations, type Relation } from '../flows/relation.js';
import type { Snapshot } from '../input/types.js';
import { Universe } from '../peers/universe.js';
import type { FlowEffect } from './types.js';

export interface Version {
  readonly enforcement: Enforcement;
  /** With a row for each kind of pod. */
  readonly flows: Relation;
}

/** Two states of one fleet, with the same numbers for their peers. */
export interface Versions {
  readonly universe: Universe;
  readonly declared: Version;
  readonly live: Version;
}

export function versionsOf(declared: Snapshot, live: Snapshot): Versions {
  const universe = new Universe([readFleet(declared), readFleet(live)]);
  const versionAt = (index: number): Version => {
    const enforcement = new Enforcement(universe, universe.population(index));
    return { enforcement, flows: connectivityOf(enforcement) };
  };
  return { universe, declared: versionAt(0), live: versionAt(1) };
}

export function effectBetween({ universe, declared, live }: Versions): FlowEffect {
  const [before, after] = [byWorkload(declared.flows, universe), byWorkload(live.flows, universe)];
  return { universe, opened: subtractRelations(after, before), closed: subtractRelations(before, after) };
}

export function changesFlows({ opened, closed }: FlowEffect): boolean {
  return !isEmptyRelation(opened) || !isEmptyRelation(closed);
}
