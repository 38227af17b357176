import { STAND_IN } from '../../differences/meaning.js';
import { keysThatMustDiffer, namedApart } from '../../differences/must-differ.js';
import { clustersOf, differingKeys, rowsOf, type Row } from '../../differences/rows.js';
import { groupBy } from '../../util/collections.js';
import type { Manifest } from '../input/types.js';
import { isWorkload, type Placement } from './placement.js';
import type { Blame, Reporter } from './reporter.js';
import { assumedPlacement } from './rules.js';

// Without records, what must differ and what follows from placement are told from the objects alone.

const ASSUMED: Blame = {
  rule: assumedPlacement,
  hint: 'That is taken to be meant, so its other objects and the rules that name it are set aside. If it is not, add the app there.',
};

function compareFields(row: Row<Manifest>, placement: Placement, reporter: Reporter, blame: Blame | undefined): void {
  const [keys, clusters] = [differingKeys(row), clustersOf(row)];
  const mustDiffer = keysThatMustDiffer(row, keys);
  const followsPlacement = (key: string): boolean => {
    const pods = row.map((held) => held.field(key)?.rule?.pods).find(Boolean);
    return pods
      ? placement.arePlaced(pods, clusters)
      : key === STAND_IN && placement.isOfPlacedApp(row[0].item, clusters);
  };
  const causeOf = (key: string): 'identity' | 'placement' | undefined =>
    followsPlacement(key) ? 'placement' : mustDiffer.has(key) ? 'identity' : undefined;
  for (const [cause, own] of groupBy(keys, causeOf))
    reporter.fields(
      row,
      own,
      cause && { cause, isDerived: cause === 'placement' || undefined },
      cause ? undefined : blame,
    );
}

/** Without `blame`, differences are only listed. */
export function compareUnrecorded(placement: Placement, reporter: Reporter, blame: Blame | undefined): void {
  const { circle, holdings } = reporter.scope;
  const clusters = circle.members.map(({ name }) => name);
  const rowIds = namedApart(holdings, () => '');
  for (const row of rowsOf(holdings, (held) => rowIds.get(held)).values()) {
    const lacking = clusters.filter((name) => !clustersOf(row).includes(name));
    if (lacking.length > 0 && placement.isOfPlacedApp(row[0].item, clusters)) {
      reporter.absence(row, lacking, { cause: 'placement' }, blame && isWorkload(row[0].item) ? ASSUMED : undefined);
    } else if (lacking.length > 0) {
      reporter.absence(row, lacking, undefined, blame);
    }
    compareFields(row, placement, reporter, blame);
  }
}
