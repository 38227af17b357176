import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { dump } from 'js-yaml';
import { folderWith, policy } from '../review/support.js';
import { meshFleet, plainFleet } from './fleets.js';
import { clustersOf, runLive, verdictOf } from './support.js';

const [plain, mesh] = [clustersOf(...plainFleet()), clustersOf(...meshFleet())];
const COMMAND = /kubectl get namespaces,networkpolicies\.networking\.k8s\.io,\S+ --all-namespaces -o yaml$/m;

function verdictOn(text: string | Uint8Array) {
  const { root } = plain('paris');
  fs.writeFileSync(join(root, 'dump.yaml'), text);
  return verdictOf(root, {});
}

describe('a dump that shows only a part', () => {
  test.each([
    ['no policy', () => mesh('paris').keep(({ kind }) => !kind.endsWith('Policy'))],
    [
      'another kind of policy',
      () =>
        mesh('paris')
          .keep(({ kind }) => kind === 'Namespace')
          .add(policy('other/deny', { podSelector: {} })),
    ],
    ['an empty list', () => mesh('paris').keep(() => false)],
  ])('%s fails, with the flows at stake and the command', async (_, open) => {
    const { status, diagnostics } = await open().verdict();
    const errors = diagnostics.filter(({ severity }) => severity === 'error');
    expect([status, errors]).toMatchObject([
      1,
      [{ code: 'policies-not-in-dump', hint: expect.stringMatching(COMMAND) }],
    ]);
    expect(errors[0].hint).toContain('ciliumclusterwidenetworkpolicies.cilium.io');
    expect(errors[0].opened).toContainEqual(
      expect.objectContaining({ from: 'entity:world', to: 'paris/shop/payment' }),
    );
  });

  test('one namespace is compared, and the others are named', async () => {
    const live = plain('paris').keep(({ metadata }) => (metadata.namespace ?? metadata.name) === 'shop');
    const { status, stderr } = await live.text();
    expect([status, stderr]).toEqual([
      0,
      expect.stringContaining('namespace shop alone, so nothing in data was compared'),
    ]);
    expect(stderr).toMatch(COMMAND);
    expect(stderr).not.toContain('matches');
    expect((await live.delete('NetworkPolicy', 'shop/app-web').verdict()).status).toBe(1);
  });

  test('policies of one namespace alone fail, since the rest may have been deleted', async () => {
    const live = plain('paris').keep(
      ({ kind, metadata }) => kind === 'Namespace' || (kind === 'NetworkPolicy' && metadata.namespace === 'shop'),
    );
    expect(await live.verdict()).toMatchObject({
      status: 1,
      diagnostics: [{ message: expect.stringContaining('paris/data/app-db') }],
    });
  });

  test('without Namespaces, Pod Security is said to be left out', async () => {
    const verdict = await plain('paris')
      .keep(({ kind }) => kind === 'NetworkPolicy')
      .verdict();
    expect(verdict).toMatchObject({
      status: 0,
      codes: ['not-compared'],
      notInDump: ['Deployment', 'Service', 'StatefulSet'],
    });
  });

  test('a match is claimed only for what was seen', async () => {
    const { stderr } = await plain('paris')
      .keep(({ kind }) => /^N/.test(kind))
      .text();
    expect(stderr.split('\n')).toEqual([
      'paris matches its tree in 7 policies and 2 namespaces.',
      expect.stringMatching(/^Not in the dump, so not compared: Deployment, Service, StatefulSet\./),
      expect.stringMatching(COMMAND),
      '',
    ]);
  });
});

describe('a dump of another cluster', () => {
  test('is recognised by its policies', async () => {
    const { diagnostics } = await mesh('lyon').verdict('paris');
    expect(diagnostics.at(-1)).toMatchObject({
      code: 'wrong-cluster',
      hint: expect.stringContaining('--cluster lyon'),
    });
  });

  test('is not compared at all if Flux names it', async () => {
    const metadata = { name: 'ns-shop', namespace: 'flux-system' };
    const layer = {
      apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
      kind: 'Kustomization',
      metadata,
      spec: { path: './dist/lyon/namespaces/shop' },
    };
    expect(await mesh('lyon').add(layer).verdict('paris')).toMatchObject({ status: 1, codes: ['wrong-cluster'] });
    expect((await mesh('lyon').add(layer).verdict()).codes).toEqual([]);
  });
});

describe('forms', () => {
  const { objects } = plain('paris').delete('NetworkPolicy', 'shop/app-web');
  const list = dump({ apiVersion: 'v1', items: objects, kind: 'List' });
  test.each([
    ['a List', list],
    ['several documents', objects.map((each) => dump(each)).join('---\n')],
    ['the same List twice', `${list}---\n${list}`],
    ['a stream of JSON', objects.map((each) => JSON.stringify(each)).join('\n')],
    ['what PowerShell redirects', Buffer.from(`\uFEFF${list.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ])('%s', async (_, text) => {
    expect((await verdictOn(text)).codes).toEqual(['missing-policy']);
  });

  test.each([
    ['an empty file', ''],
    ['a table', 'NAME           POD-SELECTOR   AGE\ndefault-deny   <none>         3d\n'],
    ['a List that was cut short', list.slice(0, list.indexOf('\n', 2000))],
    ['broken YAML', 'apiVersion: v1\nkind: [List\n'],
  ])('%s is unreadable', async (_, text) => {
    expect((await verdictOn(text)).status).toBe(2);
  });
});

test('no value of a Secret, or of a variable, is printed', async () => {
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 's', namespace: 'shop' },
    data: { key: 'hunter2' },
  };
  const live = plain('paris')
    .add(secret, policy('shop/extra', { podSelector: {} }), { ...secret, data: { key: 'hunter2 again' } })
    .edit('Deployment', 'shop/web', ({ spec: { template } }) => {
      template.spec.hostNetwork = true;
      template.spec.containers[0].env = [{ name: 'PASSWORD', value: 'hunter2' }];
    });
  const oneLine = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: live.objects });
  for (const text of [oneLine, oneLine.replace('"hunter2"', '"hunter2" "')]) {
    fs.writeFileSync(join(live.root, 'dump.yaml'), text);
    for (const format of ['text', 'json'] as const) {
      const { status, stdout, stderr } = await runLive(live.root, { format });
      expect(status).toBeGreaterThan(0);
      expect(stdout + stderr).not.toContain('hunter2');
    }
  }
});

test.each([
  ['an unknown cluster', { cluster: 'pariss' }, 'Did you mean "paris"?'],
  ['no cluster, of several', {}, 'Use one of: lyon, paris.'],
  ['a dump that is not there', { cluster: 'paris', live: 'none.yaml' }, 'Cannot read none.yaml'],
  ['the tree as the dump', { cluster: 'paris', live: 'dist' }, 'is a tree, not a dump'],
  [
    'plain manifests as the tree',
    { path: folderWith({ 'a.yaml': [policy('a/b', {})] }) },
    'not a tree that Sitewright wrote',
  ],
])('%s is wrong usage', async (_, options, says) => {
  expect(await runLive(mesh('paris').root, options)).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(says),
  });
});
