import { expect, test } from '@jest/globals';
import { IdSet } from '../../../src/analysis/sets/id-set.js';
import { Piles } from '../../../src/analysis/sets/piles.js';

test('pods that were given the same items share one list, in the order of giving', () => {
  const [a, b] = [{ name: 'a' }, { name: 'b' }];
  const piles = new Piles<object>(6);
  piles.give(IdSet.of([0, 1, 3]), a);
  piles.give(IdSet.of([0, 2, 3, 4]), b);
  expect([0, 1, 2, 5, -1].map((id) => piles.of(id))).toEqual([[a, b], [a], [b], [], []]);
  expect(piles.of(3)).toBe(piles.of(0));
  expect(piles.of(4)).toBe(piles.of(2));
});
