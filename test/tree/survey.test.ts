import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { readPublished } from '../../src/tree/owned.js';
import { publish } from '../../src/tree/publish.js';
import { StagedTree } from '../../src/tree/staged-tree.js';
import { surveyOf } from '../../src/tree/survey.js';
import { WorkFolder } from '../../src/tree/work-folder.js';
import { contentsOf, published, synth, withRecords } from './support/disk.js';
import { withSteps } from './support/steps.js';

const OLD = { 'paris/flux/same': 's', 'paris/flux/changed': '1' };
const NEW = { 'paris/flux/same': 's', 'paris/flux/changed': '2', 'paris/reference/a/b': 'n' };
const tree = new Map(Object.entries(NEW));

function prepare(outDir: string) {
  const work = WorkFolder.acquire(join(outDir, '.sitewright'));
  return { work, survey: surveyOf(tree, outDir, work.tree) };
}

test('what was staged is published, and not written again', () => {
  const out = published(OLD);
  const prepared = prepare(out);
  const written: string[] = [];
  const changes = withSteps(
    ['writeFileSync'],
    (_step, _call, [path]) => void written.push(String(path)),
    () => publish({ tree, facts: '' }, out, () => undefined, prepared),
  );
  expect(changes).toMatchObject({ written: ['paris/flux/changed', 'paris/reference/a/b'], unchanged: 1 });
  expect(written.filter((path) => path.includes('paris'))).toEqual([]);
  expect(contentsOf(out)).toEqual(withRecords(NEW));
});

test('a survey is void once another run has taken over', () => {
  const out = published(OLD);
  const prepared = prepare(out);
  const other = { 'paris/flux/same': 'other' };
  synth(other, out);
  const codes: string[] = [];
  publish({ tree, facts: '' }, out, ({ code }) => void codes.push(code), prepared);
  expect(codes).toEqual(['output-locked']);
  expect(contentsOf(out)).toEqual(withRecords(other));
});

test('a file that was deleted after the survey is written all the same', () => {
  const out = published(OLD);
  const prepared = prepare(out);
  fs.rmSync(join(out, 'paris/flux/same'));
  publish({ tree, facts: '' }, out, () => undefined, prepared);
  expect(contentsOf(out)).toEqual(withRecords(NEW));
});

test('the old tree reads the same with a survey', () => {
  const out = published(OLD);
  const { survey } = prepare(out);
  const asText = (found) => ({ ...found, files: [...found.files].map(([path, content]) => [path, String(content)]) });
  const [surveyed, read] = [{ tree, survey }, undefined].map((next) => readPublished(out, () => undefined, next));
  expect(asText(surveyed)).toEqual(asText(read));
});

test('bytes that are no UTF-8 are not taken for the character that they decode to', () => {
  const out = published({ 'paris/flux/odd': '\uFFFD' });
  const odd = new Map([['paris/flux/odd', '\uFFFD']]);
  expect(surveyOf(odd, out).unchanged.size).toBe(1);
  fs.writeFileSync(join(out, 'paris/flux/odd'), Buffer.from([0xff]));
  expect(surveyOf(odd, out).unchanged.size).toBe(0);
});

test('a path that leaves the tree is never staged', () => {
  const outDir = published(OLD);
  const escaping = new Map([['paris/flux/../../../escaped', '']]);
  expect(() => surveyOf(escaping, outDir, new StagedTree(join(outDir, 'staging')))).toThrow('Cannot write');
  expect(contentsOf(outDir)).toEqual(withRecords(OLD));
});
