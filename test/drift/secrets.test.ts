import { expect, test } from '@jest/globals';
import { Project } from '../cli/project.js';
import design from '../support/example-fleet.js';
import { Files } from './support.js';

const SECRET = '{apiVersion: v1, kind: Secret, metadata: {name: x, namespace: shop}, stringData: {p: hunter3}}\n';
const MAP = '{apiVersion: v1, kind: ConfigMap, metadata: {name: x, namespace: shop}}\n';
const LIST = 'bordeaux/namespaces/shop/kustomization.yaml';
const tree = Files.of(design);

test.each<[string, Record<string, string>]>([
  ['that one cluster lacks', { 'a/x.yaml': SECRET, 'a/y.yaml': MAP, 'b/y.yaml': MAP }],
  ['at the top of a file that lacks something else', { 'a/x.yaml': `${SECRET}---\n${MAP}`, 'b/x.yaml': SECRET }],
  [
    'on one line with another object',
    { 'a/x.yaml': `{apiVersion: v1, kind: List, items: [${MAP.trim()}, ${SECRET.trim()}]}`, 'b/y.yaml': SECRET },
  ],
  ['in a file that nothing lists', Object.fromEntries(tree.with('bordeaux/namespaces/shop/x.yaml', SECRET).texts)],
  [
    'that kustomize would generate',
    Object.fromEntries(tree.replacing(LIST, /$/, 'secretGenerator: [{name: x, literals: [p=hunter3]}]\n').texts),
  ],
])('no line is quoted of a Secret %s', (_, files) => {
  const { status, stdout, stderr } = new Project(files).run('drift', '.', '--declared');
  expect([status, stderr]).toEqual([1, expect.stringContaining('-->')]);
  expect(stdout + stderr).not.toContain('hunter3');
});
