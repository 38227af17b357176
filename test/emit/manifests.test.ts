import { describe, expect, test } from '@jest/globals';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { load } from 'js-yaml';
import { fleet } from 'sitewright';
import { useScratchFolders } from '../integration/harness/files.js';
import { build, diagnosticsOf, type Json } from '../support/compile.js';
import { FOLDER, KEPT, web } from './support.js';

const scratch = useScratchFolders();
const selector = { app: 'web' };

const object = (kind: string, metadata: string, apiVersion = 'v1') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: { ${metadata} }\n`;
const configMap = (name: string) => object('ConfigMap', `name: ${name}`);
const role = (metadata: string) => object('Role', metadata, 'rbac.authorization.k8s.io/v1');
const appOf = (files: Record<string, string>) => web({ selector, manifests: scratch(files) });
const kustomizationOf = (files: Record<string, string>) =>
  build(appOf(files)).documents(`${FOLDER}/kustomization.yaml`)[0];

function patchesOf(text: string): Json[] {
  const { patches = [] } = kustomizationOf({ 'a.yaml': text });
  return patches.map(({ target, patch }: Json) => ({ target, operations: load(patch) }));
}

describe('copies', () => {
  test('of a folder take its manifests at any depth, under names that are safe everywhere', () => {
    const { resources } = kustomizationOf({
      'a.yaml': configMap('a'),
      'deep/er/b.YML': configMap('b'),
      'my file (1).json': JSON.stringify(load(configMap('c'))),
      'my file [1].json': JSON.stringify(load(configMap('d'))),
      'empty.yaml': '# Nothing yet\n',
      '.sops.yaml': 'creation_rules: []\n',
      'README.md': '# Notes\n',
    });
    expect(resources).toEqual([
      'namespace.yaml',
      'web.manifest-2.my-file-1-.json',
      'web.manifest.a.yaml',
      'web.manifest.deep.er.b.yml',
      'web.manifest.my-file-1-.json',
    ]);
  });

  test('of a relative path start at the file that calls app(), and a file named twice is copied once', () => {
    const text = `\uFEFF# \${VAR}\r\n${configMap('a')}`;
    const file = join(scratch({ 'a.yaml': text }), 'a.yaml');
    const fromCaller = relative(fileURLToPath(new URL('.', import.meta.url)), file);
    const { tree } = build(web({ selector, manifests: [fromCaller, file] }));
    const copies = [...tree].filter(([path]) => path.includes('.manifest'));
    expect(copies).toEqual([[`${FOLDER}/web.manifest.a.yaml`, Buffer.from(text)]]);
  });
});

describe('patches', () => {
  const addNamespace = { op: 'add', path: '/metadata/namespace', value: 'tools' };

  test("put an object in the app's namespace, and match no other group's", () => {
    const target = { group: '^$', version: 'v1', kind: 'ConfigMap', name: 'a', namespace: 'default' };
    expect(patchesOf(configMap('a'))).toEqual([{ target, operations: [addNamespace] }]);
  });

  test('take a name literally', () => {
    expect(patchesOf(role('name: "a.b(c)+"'))[0].target).toMatchObject({
      group: 'rbac\\.authorization\\.k8s\\.io',
      name: 'a\\.b\\(c\\)\\+',
    });
  });

  test.each([
    ['has a namespace', object('ConfigMap', 'name: a, namespace: other')],
    ['needs none', object('ClusterRole', 'name: a', 'rbac.authorization.k8s.io/v1')],
    [
      'decides its own pruning',
      object('PersistentVolume', 'name: a, labels: { kustomize.toolkit.fluxcd.io/prune: enabled }'),
    ],
  ])('leave alone an object that %s', (_, text) => {
    expect(patchesOf(text)).toEqual([]);
  });

  test.each([
    ['Namespace', 'v1'],
    ['PersistentVolume', 'v1'],
    ['CustomResourceDefinition', 'apiextensions.k8s.io/v1'],
  ])('keep a %s from being pruned', (kind, apiVersion) => {
    const [{ target, operations }] = patchesOf(object(kind, 'name: a', apiVersion));
    expect(target.namespace).toBeUndefined();
    expect(operations).toEqual([{ op: 'add', path: '/metadata/annotations', value: KEPT }]);
  });

  test("add to a claim's own annotations", () => {
    expect(patchesOf(object('PersistentVolumeClaim', 'name: a, annotations: { b: c }'))[0].operations).toEqual([
      { op: 'add', path: '/metadata/annotations/kustomize.toolkit.fluxcd.io~1prune', value: 'disabled' },
      addNamespace,
    ]);
  });

  test('remove the fields of a live object that server-side apply refuses', () => {
    const dump = object('ConfigMap', 'name: a, namespace: tools, uid: u, resourceVersion: "7", managedFields: []');
    expect(patchesOf(dump)[0].operations).toEqual(
      ['managedFields', 'resourceVersion', 'uid'].map((field) => ({ op: 'remove', path: `/metadata/${field}` })),
    );
  });
});

describe('what kustomize could not build is refused at its line', () => {
  const inDefault = object('ConfigMap', 'name: a, namespace: default');

  test.each([
    ['a namesake in default', `${inDefault}---\n${configMap('a')}`, 5, 'takes it for the ConfigMap "default/a"'],
    ['a patched name with a comma', role('name: "a,b"'), 1, 'holds a comma'],
    [
      'annotations as a list',
      object('ConfigMap', 'name: a, annotations: [b]'),
      1,
      'annotations that are not a mapping',
    ],
    ['items as a mapping', `${object('AllowList', 'name: a', 'x.example/v1')}items: { a: b }\n`, 1, 'not a list'],
    [
      'a kustomization under any name',
      object('Component', 'name: a', 'kustomize.config.k8s.io/v1alpha1'),
      1,
      'not built',
    ],
    ['a Markdown fence', `\`\`\`yaml\n${configMap('a')}\`\`\`\n`, 1, 'code fence'],
    ['a comment in JSON', `// Exported\n${JSON.stringify(load(configMap('a')), null, 2)}`, 1, 'comments of this kind'],
    ['a no-break space after a key', configMap('a').replace('kind: ', 'kind:\xA0'), 2, 'no-break space'],
    ['no-break spaces as indentation', `${configMap('a')}data:\n\xA0\xA0b: c\n`, 5, 'no-break space'],
  ])('%s', (_, text, line, words) => {
    expect(diagnosticsOf(fleet({ name: 'test', include: [appOf({ 'a.yaml': text })] }))).toMatchObject([
      { code: 'invalid-manifest', message: expect.stringContaining(words), position: { line } },
    ]);
  });

  test.each([
    ['a namesake in another namespace', `${inDefault.replace('default', 'other')}---\n${configMap('a')}`],
    ['a name with a comma that needs no patch', role('name: "a,b", namespace: tools')],
    ['no-break spaces in text', `${configMap('a')}data:\n  b: 10\xA0km\n  c: "\xA0"\n  d: |\n    \xA0e\n    // f\n`],
  ])('but not %s', (_, text) => {
    expect(kustomizationOf({ 'a.yaml': text }).resources).toContain('web.manifest.a.yaml');
  });
});
