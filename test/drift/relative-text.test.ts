import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { comparedPart, meaningOf } from '../../src/differences/meaning.js';
import { memberOf } from '../../src/differences/members.js';
import { relativeTextOf } from '../../src/differences/relative-text.js';

const members = ['a', 'b', 'c'].map((name) => memberOf(name, new Map(), []));
const circle = { namespace: 'shop', members, fleetRanges: [] };

type Rule = readonly [app: string, port: number, clusters: readonly number[]];

function seenFrom(home: number, rules: readonly Rule[]) {
  const egress = rules.flatMap(([app, port, clusters]) =>
    clusters.map((index) => ({
      toEndpoints: [{ matchLabels: { app, 'io.cilium.k8s.policy.cluster': members[index].name } }],
      toPorts: [{ ports: [{ port: String(port), protocol: 'TCP' }] }],
    })),
  );
  const body = { metadata: {}, spec: { endpointSelector: {}, egress } };
  const item = { group: 'cilium.io', kind: 'CiliumNetworkPolicy', name: 'web', namespace: 'shop', body };
  const { fields } = meaningOf(item, members[home], circle);
  return {
    text: relativeTextOf(comparedPart(item), members[home], circle),
    meaning: new Map(Array.from(fields, ([key, { text }]) => [key, text])),
  };
}

test('policies that name every cluster have one text, and one that names only some has none', () => {
  const [first, second] = [0, 1].map((home) => seenFrom(home, [['db', 1, [0, 1, 2]]]).text);
  expect(first).toBeDefined();
  expect(second).toBe(first);
  expect(seenFrom(0, [['db', 1, [0, 1]]]).text).toBeUndefined();
});

test('the same text always has the same meaning', () => {
  const rule = fc.tuple(fc.constantFrom('db', 'api'), fc.constantFrom(1, 2), fc.shuffledSubarray([0, 1, 2]));
  const meanings = new Map<string, unknown>();
  let repeats = 0;
  const agrees = (home: number, rules: Rule[]) => {
    const { text, meaning } = seenFrom(home, rules);
    if (text === undefined) return;
    if (meanings.has(text)) repeats++;
    else meanings.set(text, meaning);
    expect(meaning).toEqual(meanings.get(text));
  };
  fc.assert(fc.property(fc.nat(2), fc.array(rule, { minLength: 1, maxLength: 3 }), agrees), { seed: 1, numRuns: 2000 });
  expect(repeats).toBeGreaterThan(300);
});
