import { describe, expect, test } from '@jest/globals';
import { ApiObject } from 'cdk8s';
import { app, cilium, cluster, namespace, type ClusterProps } from 'sitewright';
import design from '../support/example-fleet.js';
import { codesOf, type Json } from '../support/compile.js';
import { image } from '../support/fleet.js';
import { clustersRunning, Files, treeOf, yaml } from './support.js';

const tree = Files.of(design);
const appending = (files: Files, path: string, text: string) => files.with(path, (files.texts.get(path) ?? '') + text);

const open = (entity: string = 'all') => ({
  apiVersion: 'cilium.io/v2',
  kind: 'CiliumClusterwideNetworkPolicy',
  metadata: { name: 'open' },
  spec: { endpointSelector: {}, ingress: [{ fromEntities: [entity] }] },
});
/** Verification would refuse one that allows. */
const closed = (entity: string = 'world') => ({
  ...open(),
  spec: {
    endpointSelector: { matchLabels: { 'app.kubernetes.io/name': 'web', 'io.kubernetes.pod.namespace': 'shop' } },
    ingressDeny: [{ fromEntities: [entity] }],
  },
});
const quota = (pods: string = '10') => ({
  apiVersion: 'v1',
  kind: 'ResourceQuota',
  metadata: { name: 'pods', namespace: 'shop' },
  spec: { hard: { pods } },
});

describe('an edit that shows in no object', () => {
  const LIST = 'kustomization.yaml';
  const map = (value: string) => `{apiVersion: v1, kind: ConfigMap, metadata: {name: x}, data: {a: ${value}}}\n`;
  const account = (value: string) =>
    `---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: frontend, namespace: shop, labels: {a: ${value}}}}\n`;

  test.each<[string, (value: string) => Record<string, string>]>([
    ['images', (value) => ({ [LIST]: `images: [{name: registry.example/frontend, newTag: ${value}}]\n` })],
    [
      'the file of a generator',
      (value) => ({ [LIST]: 'configMapGenerator: [{name: x, envs: [x.env]}]\n', 'x.env': `A=${value}\n` }),
    ],
    ['a file that nothing lists', (value) => ({ 'extra.yaml': map(value) })],
    ['a listed file that is missing', (value) => ({ [LIST]: `  - ${value}.yaml\n` })],
    ['a resource from elsewhere', (value) => ({ [LIST]: `  - https://git.example/${value}\n` })],
    ['a definition that a later one hides', (value) => ({ 'frontend.app.yaml': account(value) + account('last') })],
  ])('is drift unless it is the same everywhere: %s', (_, edit) => {
    const codesAfter = (...values: string[]) => {
      const edits = ['bordeaux', 'toulouse'].flatMap((name, at) =>
        Object.entries(edit(values[at])).map(([file, text]) => [`${name}/namespaces/shop/${file}`, text]),
      );
      const { diagnostics } = edits.reduce((files, [path, text]) => appending(files, path, text), tree).drift();
      return new Set(diagnostics.map(({ code, severity }) => (severity === 'error' ? code : severity)));
    };
    expect(codesAfter('one', 'two')).toEqual(new Set(['edited-by-hand']));
    expect(codesAfter('one', 'one')).toEqual(new Set(['warning']));
  });

  test('is the same however it is spelt', () => {
    const first = appending(tree, `bordeaux/namespaces/shop/${LIST}`, 'images: [{name: a, newTag: b}]\n');
    const both = appending(first, `toulouse/namespaces/shop/${LIST}`, '# Why\nimages:\n- newTag: "b"\n  name: a\n');
    expect(both.drift().diagnostics.map(({ severity }) => severity)).toEqual(['warning', 'warning']);
  });
});

describe('an object outside the layer', () => {
  const PLATFORM = [...tree.texts.keys()].find((path) => /^bordeaux\/platform\/cilium-config\/(?!kustom)/.test(path))!;
  const plain = { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', spec: { podSelector: {}, ingress: [{}] } };
  const release = { apiVersion: 'helm.toolkit.fluxcd.io/v2', kind: 'HelmRelease', spec: { targetNamespace: 'shop' } };
  const admin = { apiVersion: 'policy.networking.k8s.io/v1alpha1', kind: 'AdminNetworkPolicy' };

  describe.each(['bordeaux/flux/open.yaml', 'bordeaux/flux/flux-system/open.yaml', PLATFORM])('in %s', (path) => {
    test.each<[string, Json]>([
      ['CiliumClusterwideNetworkPolicy open', open()],
      ['AdminNetworkPolicy open', { ...admin, metadata: { name: 'open' } }],
      ['NetworkPolicy shop/open', { ...plain, metadata: { name: 'open', namespace: 'shop' } }],
      ['HelmRelease tools/open', { ...release, metadata: { name: 'open', namespace: 'tools' } }],
    ])('is drift: %s', (name, object) => {
      const edited = appending(tree, path, `---\n${yaml(object)}`);
      const message = `${name} is in bordeaux, and not in toulouse.`;
      expect(edited.findings()).toEqual([`edited-by-hand: ${message}`]);
      expect(edited.unrecorded().findings()).toContainEqual(expect.stringContaining(message));
    });
  });

  test('is compared by what it says', () => {
    const both = (entity: string) =>
      tree.with('bordeaux/flux/open.yaml', yaml(open())).with('toulouse/flux/x.yaml', yaml(open(entity)));
    expect(both('all').findings()).toEqual([]);
    expect(both('cluster').findings()).toContainEqual(
      expect.stringContaining('open differs in ingress from entity:all'),
    );
  });

  test('is drift among plain manifests too', () => {
    expect(Files.plain({ lyon: [quota(), open()], nice: [quota()] }).findings()).toEqual([
      'undeclared-difference: CiliumClusterwideNetworkPolicy open is in lyon, and not in nice.',
    ]);
  });
});

describe("a cluster's constructs", () => {
  const making = (object: Json): Partial<ClusterProps> => ({
    constructs: (scope) => void new ApiObject(scope, 'made', object),
  });
  function shopOf(...props: Partial<ClusterProps>[]) {
    const clusters = ['a', 'b', 'c'].map((name, at) =>
      cluster({
        name,
        kubernetes: '1.34.3',
        podCidr: `10.${at}.0.0/16`,
        cni: cilium({ version: '1.19.6', install: false }),
        ...props[at],
      }),
    );
    const shop = namespace({ name: 'shop', clusters: clusters.slice(0, 2) });
    return [clusters, app({ name: 'web', namespace: shop, image })];
  }

  test.each<[string, (value?: string) => Json, string]>([
    ['ResourceQuota shop/pods', quota, '20'],
    ['CiliumClusterwideNetworkPolicy open', closed, 'remote-node'],
  ])('are compared where they reach a shared namespace: %s', (name, object, other) => {
    expect(treeOf(shopOf(making(object()))).drift().diagnostics).toMatchObject([
      {
        code: 'undeclared-difference',
        message: `${name} is in a, and not in b.`,
        hint: expect.stringContaining('The constructs of the cluster "a"'),
      },
    ]);
    expect(treeOf(shopOf(making(object()), making(object()))).findings()).toEqual([]);
    expect(treeOf(shopOf({}, {}, making(object()))).findings()).toEqual([]);
    expect(treeOf(shopOf(making(object()), making(object(other)))).findings()[0]).toMatch(/^undeclared.* differs in/);

    const waiving = shopOf({ ...making(object()), waive: { 'undeclared-difference': 'A trial' } });
    expect(codesOf(...waiving)).not.toContain('unused-waiver');
    expect(treeOf(waiving).findings()).toEqual([]);
    expect(treeOf(waiving).declared()).toContain(`Waived on the cluster a: A trial\n  ${name}: only in a\n`);
  });
});

test('what the compiler puts in a shared namespace is silent, and guarded', () => {
  const clusters = clustersRunning('1.19.5', '1.19.6');
  const files = treeOf(
    ['kube-system', 'flux-system'].map((name) => namespace({ name, clusters, create: false, defaultDeny: false })),
  );
  expect(files.findings()).toEqual([]);
  expect(files.replacing('c0/platform/cilium/cilium.yaml', '1.19.5', '1.19.4').findings()).toEqual([
    expect.stringMatching(/^edited-by-hand: .*c0 has "1\.19\.4"/),
  ]);
});
