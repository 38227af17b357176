import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { APPS, DOMAINS } from '../../examples/estate/sites/estate.js';
import { idOf, syntheticApps } from '../../examples/estate/sites/synthetic.js';
import { groupBy } from '../../src/util/collections.js';
import { ROOT } from '../cli/project.js';

const apps = syntheticApps(DOMAINS, APPS);
const calls = apps.flatMap((app) => app.calls);

test('there are 2,500 different apps, in six domains of four groups', () => {
  expect(apps).toHaveLength(2500);
  expect(new Set(apps.map(idOf)).size).toBe(2500);
  expect(new Set(apps.map(({ domain }) => domain))).toEqual(new Set(DOMAINS.map(({ name }) => name)));
  expect(DOMAINS.map(({ group }) => group)).toEqual(['a', 'a', 'b', 'c', 'd', 'd']);
});

test('a seed gives the same apps each time, and another gives other calls between them', () => {
  const other = syntheticApps(DOMAINS, APPS, 7);
  expect(syntheticApps(DOMAINS, APPS, 7)).toEqual(other);
  expect(other.map(idOf)).toEqual(apps.map(idOf));
  expect(other.flatMap((app) => app.calls)).not.toEqual(calls);
});

// The benchmark's figures can be compared between runs only while this holds.
test('the default seed gives the same apps on every machine', () => {
  expect(createHash('sha256').update(JSON.stringify(apps)).digest('hex').slice(0, 16)).toBe('be9362ed2fdc4a39');
});

test('an app calls about three others, each once', () => {
  const ids = new Set(apps.map(idOf));
  expect(calls.length / apps.length).toBeGreaterThan(2.9);
  expect(apps.filter((app) => app.calls.length < 1 || app.calls.length > 3)).toEqual([]);
  expect(calls.filter((target) => !ids.has(target))).toEqual([]);
  expect(apps.filter((app) => new Set([idOf(app), ...app.calls]).size !== app.calls.length + 1)).toEqual([]);
});

test('hundreds call each of four hubs, and few call any other app', () => {
  const popular = [...groupBy(calls, (target) => target)].filter(([, callers]) => callers.length > 20);
  expect(popular.map(([target]) => target).sort()).toEqual([
    'identity-1/accounts',
    'logistics-1/events',
    'payments-1/ledger',
    'storefront-1/catalogue',
  ]);
  for (const [, callers] of popular) expect(callers.length).toBeGreaterThan(500);
});

test('the apps are labelled as synthetic, and their images are in no real registry', () => {
  for (const file of ['README.md', 'sites/synthetic.ts']) {
    const [firstLine] = fs.readFileSync(join(ROOT, 'examples/estate', file), 'utf8').split('\n');
    expect(firstLine).toMatch(/synthetic/i);
  }
  expect(apps.filter(({ image }) => !image.startsWith('registry.example/'))).toEqual([]);
});
