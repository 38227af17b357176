import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { blocksOf } from '../../../src/analysis/flows/blocks.js';
import { idsOf, type Listing } from '../../../src/analysis/flows/listing.js';
import { NO_FOLDING } from '../../../src/analysis/flows/parties.js';
import { Access } from '../../../src/analysis/sets/access.js';
import type { IdSet } from '../../../src/analysis/sets/id-set.js';
import { runs } from '../../properties/runs.js';
import { deployment, knp } from '../manifests.js';
import { listingOf } from '../support.js';
import { manifestsOf, randomClusters } from './random-clusters.js';

type Pairs = Map<string, Access>;

function pairsOf(listing: Listing, blocks: readonly { from: IdSet; to: IdSet; access: Access }[]): Pairs {
  const pairs: Pairs = new Map();
  for (const { from, to, access } of blocks) {
    for (const caller of from) {
      for (const callee of to) {
        const key = `${caller} ${callee}`;
        if (caller !== callee || !listing.hidesSelf) pairs.set(key, access.union(pairs.get(key) ?? Access.NONE));
      }
    }
  }
  return pairs;
}

function beyond(pairs: Pairs, others: Pairs): string[] {
  return [...pairs].flatMap(([key, access]) => (access.subtract(others.get(key) ?? Access.NONE).isEmpty ? [] : key));
}

const folding = fc.constantFrom({ leastGroup: 4, mostParties: 50 }, { leastGroup: 2, mostParties: 3 }, NO_FOLDING);
const fleets = fc.oneof(
  randomClusters({ hasHttp: true, mostPods: 8, owners: 4 }),
  randomClusters({ hasHttp: false, mostPods: 50, owners: 100 }),
);

test('folded blocks cover exactly the listed pairs, unless they say "nearly"', () => {
  const property = fc.property(fleets, folding, fc.boolean(), (clusters, limits, all) => {
    const listing = listingOf(manifestsOf(clusters), { all });
    const blocks = blocksOf(listing, listing.universe.pods, limits);
    const loose = blocks.filter(({ to }) => to.label.includes('nearly'));
    const exact = blocks.filter((block) => !loose.includes(block));
    const folded = pairsOf(
      listing,
      exact.map(({ from, to, access }) => ({ from: from.ids, to: to.ids, access })),
    );
    const flows = Array.from(listing.flows(), ({ from, to, access }) => ({ from: idsOf(from), to: idsOf(to), access }));
    const listed = pairsOf(listing, flows);

    const isLoose = (key: string) => {
      const [caller, callee] = key.split(' ').map(Number);
      const { cluster } = listing.universe.slots[callee] ?? {};
      return loose.some(({ from, to }) => from.ids.has(caller) && to.cluster === cluster);
    };
    expect(beyond(folded, listed)).toEqual([]);
    expect(beyond(listed, folded).filter((key) => !isLoose(key))).toEqual([]);
    for (const { label, ids } of exact.flatMap(({ from, to }) => [from, to])) {
      const [, count] = /\((?:all )?(\d+) [\w-]+[):]/.exec(label) ?? [];
      if (count !== undefined) expect(ids.size).toBe(Number(count));
    }
  });
  fc.assert(property, runs(25));
});

test('a group whose callers each lack another member says "nearly"', () => {
  const names = Array.from({ length: 30 }, (_, index) => `w${index}`);
  const toAllBut = (name: string) =>
    knp(
      `podSelector: {matchLabels: {app: ${name}}}, policyTypes: [Egress], egress: [{to: [{podSelector: ` +
        `{matchExpressions: [{key: app, operator: NotIn, values: [${name}]}]}}]}]`,
      `shop/${name}`,
    );
  const listing = listingOf(names.flatMap((name) => [deployment(`shop/${name}`), toAllBut(name)]));
  const blocks = blocksOf(listing, listing.universe.pods, { leastGroup: 4, mostParties: 50 });
  expect(blocks.map(({ from, to }) => `${from.label} -> ${to.label}`)).toEqual([
    'cidr:0.0.0.0/0 -> shop/(all 30 workloads)',
    'shop/(all 30 workloads) -> shop/(nearly all 30 workloads)',
  ]);
});
