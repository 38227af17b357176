import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { undisputedFacts } from '../../src/tree/facts.js';
import { FACTS, check, contentsOf, expectRefusal, published, put, synth, withRecords } from './support/disk.js';

const PARIS = { 'paris/flux/ns-shop.yaml': 'root\n' };
const CURRENT = { ...PARIS, [FACTS]: 'paris site "a"\n' };
const CONFLICT = 'lyon mesh "m"\n<<<<<<< HEAD\nparis site "b"\n=======\nparis site "c"\nlyon mesh "m"\n>>>>>>> main\n';

test.each([
  ['Missing', undefined],
  ['Changed', 'paris site "b"\n'],
  ['Changed', CONFLICT],
])('facts that are %s (%j) are stale, and synth mends them', (label, facts) => {
  const out = published({ ...PARIS, ...(facts && { [FACTS]: facts }) });
  expect(check(CURRENT, out).diagnostics).toMatchObject([
    { message: `The output does not match the source. ${label}: ${FACTS}.` },
  ]);
  expect(synth(CURRENT, out)).toMatchObject({ codes: [], changes: { written: [], onlyRecords: true } });
  expect(contentsOf(out)).toEqual(withRecords(CURRENT));
});

test('facts that were checked out with CRLF are not stale', () => {
  expect(check(CURRENT, published({ ...PARIS, [FACTS]: 'paris site "a"\r\n' })).codes).toEqual([]);
});

test('a removed cluster keeps its lines through a conflict', () => {
  const out = published({ ...PARIS, 'lyon/flux/ns-shop.yaml': 'lyon\n', [FACTS]: CONFLICT });
  synth(CURRENT, out);
  expect(contentsOf(out)[FACTS]).toBe('lyon mesh "m"\nlyon removed true\nparis site "a"\n');
});

test('a link in place of the facts is refused', () => {
  const out = published(PARIS);
  put(out, { notes: 'ours' });
  fs.symlinkSync('../notes', join(out, FACTS));
  expectRefusal('unsafe-output-path', CURRENT, out);
});

test('only a key with one value is undisputed', () => {
  expect(undisputedFacts(CONFLICT)).toEqual([{ scope: 'lyon', key: 'mesh', value: 'm' }]);
});
