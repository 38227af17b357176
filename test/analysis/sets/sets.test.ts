import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Access } from '../../../src/analysis/sets/access.js';
import { IdSet } from '../../../src/analysis/sets/id-set.js';
import { requestKind } from '../../../src/analysis/sets/requests.js';
import { accessAt, commonAccess, compact, intersectRows, peersIn, restrict } from '../../../src/analysis/sets/row.js';
import { rowOf, segmentsOf, subtractRows, type Row } from '../../../src/analysis/sets/row.js';
import { PROTOCOLS } from '../../../src/net/ports.js';
import { runs } from '../../properties/runs.js';
import { passesIn } from '../probes.js';

const SIZE = 200;
const IDS = Array.from({ length: SIZE }, (_, id) => id);

const both = <T>(a: readonly T[], b: readonly T[]) => a.filter((each) => b.includes(each));
const less = <T>(a: readonly T[], b: readonly T[]) => a.filter((each) => !b.includes(each));

const id = fc.nat(SIZE - 1);
const scattered = fc
  .array(fc.boolean(), { minLength: SIZE, maxLength: SIZE })
  .map((bits) => IDS.filter((each) => bits[each]));
const inRuns = fc
  .array(fc.tuple(id, fc.oneof(fc.nat(3), id)), { maxLength: 4 })
  .map((spans) => IDS.filter((each) => spans.some(([start, length]) => each >= start && each <= start + length)));
const members = fc.oneof(scattered, inRuns);

describe('IdSet', () => {
  test('the scattered sets are those that take the remembering paths', () => {
    expect(fc.sample(scattered, { seed: 1, numRuns: 20 }).every((ids) => IdSet.of(ids).isFragmented)).toBe(true);
  });

  test('holds its members, however they are given', () => {
    const property = fc.property(members, (ids) => {
      const set = IdSet.of([...ids.toReversed(), ...ids]);
      expect([[...set], set.size, set.first, set.isEmpty]).toEqual([ids, ids.length, ids[0], ids.length === 0]);
      expect([-1, ...IDS, SIZE].filter((each) => set.has(each))).toEqual(ids);
      expect(set.take(3)).toEqual(ids.slice(0, 3));
      expect(set.runCount).toBe(ids.filter((each) => !ids.includes(each - 1)).length);
      expect(IdSet.union(set.runs().map(([start, end]) => IdSet.range(start, end))).key).toBe(set.key);
    });
    fc.assert(property, runs(100));
  });

  test('computes as plain sets do, also from memory', () => {
    const property = fc.property(fc.array(members, { minLength: 3, maxLength: 3 }), (lists) => {
      const sets = lists.map((ids) => ({ ids, set: IdSet.of(ids) }));
      for (const [a, b] of [...sets, ...sets].flatMap((one) => sets.map((other) => [one, other]))) {
        // Equal keys also show that each result is in the one canonical form.
        expect([a.set.intersect(b.set).key, a.set.subtract(b.set).key, IdSet.union([a.set, b.set]).key]).toEqual(
          [both(a.ids, b.ids), less(a.ids, b.ids), [...a.ids, ...b.ids]].map((ids) => IdSet.of(ids).key),
        );
        expect(a.set.overlaps(b.set)).toBe(both(a.ids, b.ids).length > 0);
      }
    });
    fc.assert(property, runs(100));
  });
});

const edge = fc.constantFrom(1, 80, 81, 82, 65535);
const wholePorts = fc.oneof(
  { weight: 1, arbitrary: fc.constant(Access.ALL) },
  {
    weight: 9,
    arbitrary: fc
      .array(fc.tuple(fc.constantFrom(...PROTOCOLS), edge, edge), { maxLength: 4 })
      .map((ranges) =>
        Access.ports(ranges.map(([protocol, a, b]) => ({ protocol, first: Math.min(a, b), last: Math.max(a, b) }))),
      ),
  },
);
const match = fc.constantFrom({ method: 'GET' }, { method: 'POST' }, { path: '/a' }, { method: 'GET', path: '/b' });
const limit = fc
  .tuple(fc.constantFrom(80, 81), match)
  .map(([port, each]) => Access.port(port, 'TCP').limitedTo([requestKind(each)]));
const access = fc
  .tuple(wholePorts, fc.array(limit, { maxLength: 3 }))
  .map(([whole, limits]) => Access.union([whole, ...limits]));

describe('Access', () => {
  test('joins and meets as the sets of what passes do', () => {
    const property = fc.property(access, access, access, (a, b, c) => {
      const [inA, inB, inC] = [a, b, c].map(passesIn);
      expect(new Set(passesIn(a.union(b)))).toEqual(new Set([...inA, ...inB]));
      expect(passesIn(a.intersect(b))).toEqual(both(inA, inB));
      expect(passesIn(a.intersect(b).intersect(c))).toEqual(both(both(inA, inB), inC));
      expect(a.overlaps(b)).toBe(both(inA, inB).length > 0);
      expect(Access.union([a, b, c])).toBe(c.union(b).union(a));
      expect(a.intersect(b)).toBe(b.intersect(a));
    });
    fc.assert(property, runs(200));
  });

  test('loses exactly the whole ports that are taken from it', () => {
    const property = fc.property(access, wholePorts, (a, b) => {
      expect(passesIn(a.subtract(b))).toEqual(less(passesIn(a), passesIn(b)));
      expect(a.subtract(b).union(a.intersect(b))).toBe(a);
    });
    fc.assert(property, runs(200));
  });

  // Expressions are compared as text, so what is left may be overstated.
  test('never loses a request that is not taken from it', () => {
    const property = fc.property(access, access, (a, b) => {
      const left = passesIn(a.subtract(b));
      expect([less(less(passesIn(a), passesIn(b)), left), less(left, passesIn(a))]).toEqual([[], []]);
      expect(a.intersect(b).subtract(a)).toBe(Access.NONE);
      expect(a.subtract(a.union(b))).toBe(Access.NONE);
    });
    fc.assert(property, runs(200));
  });
});

describe('Row', () => {
  const term = fc.tuple(members, wholePorts).map(([ids, ports]) => rowOf(IdSet.of(ids), ports));
  // Many scattered sets of one access are joined, and a few are kept apart.
  const alike = fc
    .array(scattered, { minLength: 7, maxLength: 11 })
    .map((lists) => lists.map((ids) => rowOf(IdSet.of(ids.filter((each) => each % 3)), Access.port(80, 'TCP'))));
  const row = fc
    .oneof({ weight: 5, arbitrary: fc.array(term, { maxLength: 5 }) }, { weight: 1, arbitrary: alike })
    .map((rows): Row => rows.flat());

  /** The access of each peer, from the terms one by one. */
  const tableOf = (terms: Row) =>
    IDS.map((each) => terms.reduce((sum, one) => (one.peers.has(each) ? sum.union(one.access) : sum), Access.NONE));
  const keys = (table: readonly Access[]) => table.map(({ key }) => key).join(' ');

  function expectRow(actual: Row, expected: readonly Access[]): void {
    expect(keys(tableOf(actual))).toBe(keys(expected));
    expect(actual.some((one) => one.peers.isEmpty || one.access.isEmpty)).toBe(false);
  }

  test('computes peer by peer', () => {
    const property = fc.property(row, row, members, (a, b, ids) => {
      const [inA, inB, set] = [tableOf(a), tableOf(b), IdSet.of(ids)];
      const combined = (combine: (own: Access, other: Access) => Access) => inA.map((own, at) => combine(own, inB[at]));
      expectRow(
        compact([...a, ...b]),
        combined((own, other) => own.union(other)),
      );
      expectRow(
        intersectRows(a, b),
        combined((own, other) => own.intersect(other)),
      );
      expectRow(
        subtractRows(a, b),
        combined((own, other) => own.subtract(other)),
      );
      expectRow(
        restrict(a, set),
        inA.map((own, at) => (set.has(at) ? own : Access.NONE)),
      );
      expect(keys(IDS.map((each) => accessAt(a, each)))).toBe(keys(inA));
      expect([...peersIn(a)]).toEqual(IDS.filter((each) => !inA[each].isEmpty));
      const common = ids.reduce((sum, each) => sum.intersect(inA[each]), ids.length > 0 ? Access.ALL : Access.NONE);
      expect(commonAccess(a, set).key).toBe(common.key);
    });
    fc.assert(property, runs(100));
  });

  test('has as its segments the longest runs of one access', () => {
    const property = fc.property(row, (terms) => {
      const table = tableOf(terms);
      const starts = IDS.filter((each) => table[each] !== table[each - 1]);
      const expected = starts.map((start, index) => [start, starts[index + 1] ?? SIZE, table[start].key]);
      expect(segmentsOf(terms).map((each) => [each.start, each.end, each.access.key])).toEqual(
        expected.filter(([, , key]) => key !== Access.NONE.key),
      );
    });
    fc.assert(property, runs(100));
  });
});
