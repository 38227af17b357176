import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { compareFleets } from '../../../src/analysis/diff/compare.js';
import { settledClusters } from '../../../src/analysis/diff/settled.js';
import { readFleet, type Fleet } from '../../../src/analysis/fleet/fleet.js';
import { ParseCache } from '../../../src/analysis/input/snapshot.js';
import { diffAsJson } from '../../../src/render/diff/json.js';
import { reviewOf } from '../../../src/render/diff/review.js';
import { diffAsText } from '../../../src/render/diff/text.js';
import { toYaml } from '../../../src/tree/yaml.js';
import { read } from '../input/support.js';

interface Rule {
  readonly app: string;
  readonly direction: 'ingress' | 'egress';
  readonly peer: string;
  readonly cluster?: string;
  readonly port: string;
}

interface Place {
  /** The clusters that it connects to. */
  readonly peers: readonly string[];
  readonly apps: readonly string[];
  readonly rules: readonly Rule[];
}

type Places = Readonly<Record<string, Place>>;

function policyOf({ app, direction, peer, cluster, port }: Rule, index: number): object {
  const side = direction === 'ingress' ? 'from' : 'to';
  const matchLabels = { app: peer, ...(cluster && { 'io.cilium.k8s.policy.cluster': cluster }) };
  const peers = peer === 'all' ? { [`${side}Entities`]: ['all'] } : { [`${side}Endpoints`]: [{ matchLabels }] };
  const spec = {
    endpointSelector: { matchLabels: { app } },
    [direction]: [{ ...peers, toPorts: [{ ports: [{ port }] }] }],
  };
  return { apiVersion: 'cilium.io/v2', kind: 'CiliumNetworkPolicy', metadata: { name: `p${index}` }, spec };
}

function filesOf(places: Places): Record<string, string> {
  const files = { '.sitewright/format': '1\n', '.sitewright/facts': '' } as Record<string, string>;
  for (const [name, { peers, apps, rules }] of Object.entries(places)) {
    const values = { clustermesh: { config: { clusters: peers.map((peer) => ({ name: peer })) } } };
    files['.sitewright/facts'] += `${name} cilium ${JSON.stringify({ version: '1.18.0', values })}\n`;
    const pods = apps.map((app) => ({ apiVersion: 'v1', kind: 'Pod', metadata: { name: app, labels: { app } } }));
    files[`${name}/flux/all.yaml`] = toYaml([...pods, ...rules.map(policyOf)]);
  }
  return files;
}

function fleetsOf(base: Places, head: Places, isShared: boolean): [Fleet, Fleet] {
  const cache = new ParseCache();
  const current = readFleet(read(filesOf(head), { cache }));
  return [readFleet(read(filesOf(base), { cache }), {}, isShared ? current : undefined), current];
}

function reportOf([base, head]: [Fleet, Fleet]): string {
  const difference = compareFleets(base, head, []);
  return diffAsText(reviewOf(difference)) + [...diffAsJson(difference, '/repo')].join('');
}

const NAMES = ['a', 'b', 'c'];
const rule: fc.Arbitrary<Rule> = fc.record({
  app: fc.constantFrom('web', 'db'),
  direction: fc.constantFrom('ingress', 'egress'),
  peer: fc.constantFrom('web', 'db', 'unseen', 'all'),
  cluster: fc.constantFrom(undefined, undefined, undefined, ...NAMES, 'd'),
  port: fc.constantFrom('80', '80', '81', '81', '82', 'http'),
});
const place: fc.Arbitrary<Place> = fc.record({
  peers: fc.subarray(NAMES),
  apps: fc.subarray(['web', 'db']),
  rules: fc.array(rule, { maxLength: 3 }),
});

test('a diff says the same with and without the clusters that are settled', () => {
  let skipped = 0;
  const agrees = (base: Places, name: string, changed: Place): void => {
    const head = { ...base, [name]: changed };
    for (const [before, after] of [
      [base, head],
      [head, base],
    ] as const) {
      const shared = fleetsOf(before, after, true);
      skipped += settledClusters(...shared).size;
      expect(reportOf(shared)).toBe(reportOf(fleetsOf(before, after, false)));
    }
  };
  const places = fc.record({ a: place, b: place, c: place });
  fc.assert(fc.property(places, fc.constantFrom('a', 'd'), place, agrees), { seed: 6, numRuns: 150 });
  expect(skipped).toBeGreaterThan(100);
});

test('a change reaches through a chain of meshes, and no further', () => {
  const joined = (...peers: string[]): Place => ({ peers, apps: ['web'], rules: [] });
  const base = { a: joined('b'), b: joined('a', 'c'), c: joined('b'), d: joined() };
  const head = { ...base, a: { ...base.a, apps: ['db'] } };
  expect([...settledClusters(...fleetsOf(base, head, true))]).toEqual(['d']);
});
