import { expect, test } from '@jest/globals';
import { noticesOf, objectsOf, pod, read } from './support.js';

const object = (apiVersion: string, kind: string, metadata: object) => JSON.stringify({ apiVersion, kind, metadata });

test('only a namespaced kind gets a namespace', () => {
  const documents = [
    object('v1', 'Namespace', { name: 'shop' }),
    object('cilium.io/v2', 'CiliumClusterwideNetworkPolicy', { name: 'a', namespace: 'ignored' }),
    object('cilium.io/v2', 'CiliumNetworkPolicy', { name: 'b_1', namespace: '' }),
    object('projectcalico.org/v3', 'GlobalNetworkPolicy', { name: 'c' }),
    object('projectcalico.org/v3', 'NetworkPolicy', { name: 'd', namespace: 2024 }),
    object('policy.networking.k8s.io/v1alpha1', 'AdminNetworkPolicy', { name: 'e' }),
    object('example.com/v1', 'AllowList', { name: 'f' }),
  ];
  const snapshot = read({ 'all.yaml': documents.join('\n---\n') });
  expect(snapshot).toMatchObject({ isGenerated: false, notices: [], clusters: [{ name: undefined }] });
  expect(objectsOf(snapshot)).toEqual([
    'Namespace shop',
    'CiliumClusterwideNetworkPolicy a',
    'CiliumNetworkPolicy default/b_1',
    'GlobalNetworkPolicy c',
    'NetworkPolicy 2024/d',
    'AdminNetworkPolicy e',
    'AllowList default/f',
  ]);
});

test('objects with one generateName do not replace each other', () => {
  const job = (app: string) => object('batch/v1', 'Job', { generateName: 'migrate-', labels: { app } });
  const snapshot = read({ 'a.json': job('a'), 'b.json': job('b') });
  expect([objectsOf(snapshot), snapshot.notices]).toEqual([['Job default/migrate-', 'Job default/migrate-#2'], []]);
});

test('a policy or a workload that Kubernetes would refuse gets a warning', () => {
  const documents = [
    'kind: NetworkPolicy\nmetadata: {name: a}',
    'apiVersion: apps/v1\nkind: Deployment',
    'apiVersion: networking.k8s.io/v1\nKind: NetworkPolicy\nmetadata: {name: a}',
    'apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster',
    'apiVersion: apps/v1\nmetadata: { name: a }',
  ];
  expect(noticesOf(read({ 'a.yaml': documents.join('\n---\n') }))).toEqual([
    '[incomplete-object] k8s/a.yaml:1: This NetworkPolicy has no apiVersion, so it is left out.',
    '[incomplete-object] k8s/a.yaml:4: This Deployment has no readable metadata.name, so it is left out.',
    '[incomplete-object] k8s/a.yaml:7: This NetworkPolicy has "Kind" for "kind", so it is left out.',
    '[incomplete-object] k8s/a.yaml:14: An object has no kind, so it is left out.',
  ]);
});

const OVERLAYS = { 'prod/web.yaml': pod('web', 'spec: 1'), 'dev/web.yaml': pod('web', 'spec: 2') };

test('of two different objects the last in path order wins, and a copy is no conflict', () => {
  const snapshot = read({ ...OVERLAYS, 'prod/x.yaml': `# copy\n${OVERLAYS['prod/web.yaml']}` });
  expect(snapshot.clusters[0].manifests.map(({ body }) => body.spec)).toEqual([1]);
  expect(noticesOf(snapshot)).toEqual([
    '[conflicting-objects] Pod default/web is defined differently in k8s/dev/web.yaml:1 and k8s/prod/web.yaml:1. Only the second is read.',
  ]);
  expect(snapshot.notices[0].hint).toContain('--multi-cluster');
});

test('each folder or file is a cluster if that is asked for', () => {
  const snapshot = read({ ...OVERLAYS, 'eu.west.yaml': pod('db'), 'renovate.json': '{}' }, { multiCluster: true });
  expect(objectsOf(snapshot)).toEqual(['Pod dev/default/web', 'Pod eu.west/default/db', 'Pod prod/default/web']);
  expect([snapshot.clusters.length, snapshot.notices]).toEqual([3, []]);
});

test('a kustomization is not built, and its patches are no objects', () => {
  const snapshot = read({
    'base/kustomization.yaml': 'resources: [web.yaml]\npatches: []',
    'base/web.yaml': pod('web', 'spec: whole'),
    'prod/kustomization.yml':
      'resources: [../base/, https://example.com/x]\nnamespace: shop\npatches: [{path: p.yaml}]\npatchesStrategicMerge: [./q.yaml]',
    'prod/p.yaml': pod('web', 'spec: part'),
    'prod/q.yaml': pod('web', 'spec: part'),
    'sync/kustomization.yaml': object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', { name: 'apps' }),
  });
  expect(objectsOf(snapshot)).toEqual(['Pod default/web', 'Kustomization default/apps']);
  expect(snapshot.clusters[0].manifests[0].body.spec).toBe('whole');
  expect(noticesOf(snapshot)).toEqual([
    '[kustomization-not-built] k8s/prod/kustomization.yml is not built, so the result lacks its namespace, patches, patchesStrategicMerge and resources from elsewhere.',
  ]);
  expect(snapshot.notices[0].hint).toContain('kustomize build k8s/prod | sitewright flows -');
  expect(snapshot.notices[0].position().line).toBe(2);
});

test('a generated tree below the root is left out', () => {
  const snapshot = read({
    'dist/.sitewright/format': '1',
    'dist/a/flux/x.yaml': pod('x'),
    'distinct/y.yaml': pod('y'),
  });
  expect(objectsOf(snapshot)).toEqual(['Pod default/y']);
  expect(noticesOf(snapshot)).toEqual(['[not-read] k8s/dist is a tree that Sitewright generated, and is left out.']);
});
