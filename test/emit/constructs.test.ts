import { expect, test } from '@jest/globals';
import { ApiObject, JsonPatch } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { app, cluster, fleet, namespace, type ConstructContext } from 'sitewright';
import { build, diagnosticsOf } from '../support/compile.js';
import { east, image, paris, plain, west } from '../support/fleet.js';
import { FOLDER, KEPT, web } from './support.js';

type Constructs = (scope: Construct) => void;

const objectsOf = (constructs: Constructs) =>
  build(web({ image, constructs })).documents(`${FOLDER}/web.constructs.yaml`);
const configMap = (scope: Construct, id = 'settings', rest = {}) =>
  new ApiObject(scope, id, { apiVersion: 'v1', kind: 'ConfigMap', ...rest });

test('each level has its own file, context and default names', () => {
  const contexts: ConstructContext[] = [];
  const constructs = (scope: Construct, context: ConstructContext) => {
    contexts.push(context);
    new kplus.ClusterRole(scope, 'reader');
  };
  const lab = cluster({ name: 'lab', site: paris, kubernetes: '1.34.3', constructs });
  const team = namespace({ name: 'team', clusters: [lab], constructs });
  const output = build(app({ name: 'web', namespace: team, image, constructs }));

  const place = { cluster: 'lab', site: 'paris' };
  expect(contexts).toEqual([
    place,
    { ...place, namespace: 'team' },
    { ...place, namespace: 'team', app: 'web', selector: { 'app.kubernetes.io/name': 'web' } },
  ]);
  const files = ['platform/constructs/constructs', 'namespaces/team/constructs', 'namespaces/team/web.constructs'];
  expect(files.map((file) => output.documents(`lab/${file}.yaml`).map(({ metadata }) => metadata))).toEqual([
    [{ name: 'cluster-reader' }],
    [{ name: 'team-reader' }],
    [{ name: 'web-reader' }],
  ]);
});

test('a function runs once in each cluster that has the app', () => {
  const clusters: string[] = [];
  const team = namespace({ name: 'team', clusters: [west, plain, east] });
  build(
    app({
      name: 'web',
      namespace: team,
      clusters: [west, east],
      image,
      constructs: (_, { cluster }) => void clusters.push(cluster),
    }),
  );
  expect(clusters).toEqual(['east', 'west']);
});

test('nested objects, JSON patches and a namespace of their own are kept', () => {
  const objects = objectsOf((scope) => {
    configMap(new Construct(scope, 'group')).addJsonPatch(JsonPatch.add('/data', { a: 'on' }));
    configMap(scope, 'away', { metadata: { name: 'away', namespace: 'other' } });
  });
  expect(objects).toEqual([
    {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'web-group-settings', namespace: 'tools' },
      data: { a: 'on' },
    },
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'away', namespace: 'other' } },
  ]);
});

test('a claim is never pruned, unless it says so itself', () => {
  const pruned = { 'kustomize.toolkit.fluxcd.io/prune': 'enabled' };
  const objects = objectsOf((scope) => {
    new kplus.PersistentVolumeClaim(scope, 'data');
    new kplus.PersistentVolumeClaim(scope, 'cache', { metadata: { annotations: pruned } });
  });
  expect(objects.map(({ metadata }) => metadata.annotations)).toEqual([KEPT, pruned]);
});

test("a cluster's layer stays when its function adds nothing, so that Flux prunes what it used to add", () => {
  const output = build(cluster({ name: 'lab', kubernetes: '1.34.3', constructs: () => undefined }));
  expect(output.documents('lab/platform/constructs/kustomization.yaml')[0].resources).toEqual([]);
  expect(output.find('lab', 'Kustomization', 'flux-system/platform-constructs')).toBeDefined();
});

test.each<[string, Constructs, string]>([
  ['fails validation', (scope) => scope.node.addValidation({ validate: () => ['No way'] }), 'web: No way'],
  ['gives a number that JSON lacks', (scope) => void configMap(scope, 'a', { data: { b: NaN } }), 'which is not JSON'],
  ['uses an id twice', (scope) => void [configMap(scope), configMap(scope)], 'already a Construct'],
])('a function that %s is reported', (_, constructs, words) => {
  expect(diagnosticsOf(fleet({ name: 'test', include: [web({ image, constructs })] }))).toMatchObject([
    { code: 'constructs-failed', message: expect.stringContaining(words) },
  ]);
});
