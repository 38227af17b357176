import { describe, expect, test } from '@jest/globals';
import { app } from 'sitewright';
import type { AppProps } from 'sitewright';
import { build, type Json } from '../support/compile.js';
import { image } from '../support/fleet.js';
import { ciliumMesh, data, envOf, front, namesOf, submarinerMesh } from './support.js';

const ports = { sql: { port: 5432, targetPort: 15432 } };
const dbWith = (props: Partial<AppProps<'sql'>> = {}) =>
  app({ name: 'db', namespace: data, image, ports, share: 'local-first', ...props });
const webWith = (props: Partial<AppProps>) => app({ name: 'web', namespace: front, image, ...props });

const MECHANISMS = [
  ['Cilium', () => ciliumMesh()],
  ['Submariner', () => submarinerMesh()],
  ['Globalnet', () => submarinerMesh({ globalnet: true })],
] as const;

describe.each(MECHANISMS)('with %s', (_name, mesh) => {
  const db = dbWith();
  const output = build(mesh(), db, webWith({ calls: [db], env: { DB: db.address() } }));

  test('a shared app is exported where it runs, and callers get the Namespace and no Service', () => {
    expect(namesOf(output, 'ServiceExport')).toEqual(['a/db', 'b/db']);
    expect(output.find('a', 'ServiceExport', 'data/db').apiVersion).toBe('multicluster.x-k8s.io/v1alpha1');
    expect(namesOf(output, 'Service')).toEqual(['a/db', 'b/db']);
    expect(output.find('a', 'Service', 'data/db').metadata.annotations).toBeUndefined();
    expect(output.find('c', 'Namespace', 'data')).toBeDefined();
  });

  test('every caller dials the name in clusterset.local', () => {
    for (const cluster of ['a', 'b', 'c']) expect(envOf(output, cluster).DB).toBe('db.data.svc.clusterset.local:5432');
  });

  test('each cluster with the namespace shows the import, and applies none', () => {
    expect(namesOf(output, 'ServiceImport')).toEqual([]);
    for (const cluster of ['a', 'b', 'c']) {
      expect(output.documents(`${cluster}/reference/data/db.import.yaml`)).toMatchObject([
        {
          kind: 'ServiceImport',
          metadata: { name: 'db', namespace: 'data' },
          spec: { type: 'ClusterSetIP', ports: [{ name: 'sql', port: 5432, protocol: 'TCP' }] },
          status: { clusters: [{ cluster: 'a' }, { cluster: 'b' }] },
        },
      ]);
    }
  });

  test('an export waits for its CRD and can be pruned, and a bare Namespace waits for nothing', () => {
    const [{ name }] = output.find('a', 'Kustomization', 'flux-system/ns-data').spec.dependsOn;
    const checks = output.find('a', 'Kustomization', `flux-system/${name}`).spec.healthChecks;
    expect(checks.map((each: Json) => each.name)).toContain('serviceexports.multicluster.x-k8s.io');
    expect(output.find('a', 'ServiceExport', 'data/db').metadata.annotations).toBeUndefined();
    expect(output.find('c', 'Kustomization', 'flux-system/ns-data').spec.dependsOn).toBeUndefined();
  });

  test('a cluster that neither has the namespace nor calls into it imports nothing', () => {
    const quiet = build(mesh(), db, webWith({ clusters: ['a'], calls: [db] }));
    expect([...quiet.files.keys()].filter((path) => /^c\/.*\/data\//.test(path))).toEqual([]);
  });

  test('an app without share is not exported', () => {
    expect(namesOf(build(mesh(), dbWith({ share: undefined })), 'ServiceExport')).toEqual([]);
  });

  test("a chart's own Service is left alone, and a second one is exported", () => {
    const chart = dbWith({ image: undefined, selector: { app: 'db' } });
    const own = build(mesh(), chart, webWith({ calls: [chart], env: { DB: chart.address() } }));
    expect(namesOf(own, 'ServiceExport')).toEqual(['a/db-global', 'b/db-global']);
    expect(envOf(own, 'c').DB).toBe('db-global.data.svc.clusterset.local:5432');
  });
});

describe('the names of a StatefulSet', () => {
  const db = dbWith({ kind: 'StatefulSet', replicas: 2 });
  const env = {
    ALL: db.address().headless(),
    ONE: db.in('b').address(),
    PODS: db.in('b').address().headless(),
    POD: db.in('b').address().pod(1),
    HOST: db.in('a').address().pod(0).host,
    PORT: db.in('a').address().pod(0).port,
  };
  const web = webWith({ calls: [db], env });
  const common = {
    ALL: 'db-headless.data.svc.clusterset.local:15432',
    POD: 'db-1.b.db-headless.data.svc.clusterset.local:15432',
    HOST: 'db-0.a.db-headless.data.svc.clusterset.local',
    PORT: '15432',
  };

  test('Lighthouse has one for each cluster', () => {
    const output = build(submarinerMesh(), db, web);
    expect(envOf(output, 'c')).toEqual({
      ...common,
      ONE: 'b.db.data.svc.clusterset.local:5432',
      PODS: 'b.db-headless.data.svc.clusterset.local:15432',
    });
    expect(namesOf(output, 'ServiceExport')).toEqual(['a/db', 'a/db-headless', 'b/db', 'b/db-headless']);
    const imports = output.documents('c/reference/data/db.import.yaml');
    expect(imports.map(({ spec }) => spec.type)).toEqual(['ClusterSetIP', 'Headless']);
  });

  test('Cilium has none for a cluster, so that cluster exports a Service of its own', () => {
    const output = build(ciliumMesh(), db, web);
    expect(envOf(output, 'c')).toEqual({
      ...common,
      ONE: 'db-b.data.svc.clusterset.local:5432',
      PODS: 'db-b-headless.data.svc.clusterset.local:15432',
    });
    expect(namesOf(output, 'ServiceExport').filter((name) => name.includes('-b'))).toEqual([
      'b/db-b',
      'b/db-b-headless',
    ]);
    expect(output.find('b', 'Service', 'data/db-b-headless').spec.clusterIP).toBe('None');
    expect(envOf(output, 'b')).toMatchObject({ ONE: 'db.data.svc.cluster.local:5432', POD: common.POD });
  });

  test('a pod goes by the name that Cilium has for its cluster', () => {
    const single = dbWith({ kind: 'StatefulSet', clusters: ['a'] });
    const mesh = ciliumMesh({ discovery: 'mcs' }, (name) => ({ install: false, clusterName: `x-${name}` }));
    const output = build(mesh, single, webWith({ calls: [single], env: { POD: single.address().pod(0) } }));
    expect(envOf(output, 'c').POD).toBe('db-0.x-a.db-headless.data.svc.clusterset.local:15432');
  });

  test('without a mesh they are the usual local ones', () => {
    const local = dbWith({ kind: 'StatefulSet', share: undefined });
    const own = { ALL: local.address().headless(), POD: local.address().pod(0) };
    expect(envOf(build(ciliumMesh({}), local, webWith({ clusters: ['a'], calls: [local], env: own })), 'a')).toEqual({
      ALL: 'db-headless.data.svc.cluster.local:15432',
      POD: 'db-0.db-headless.data.svc.cluster.local:15432',
    });
  });
});

test("Cilium honours local-first through the export's annotations", () => {
  const specOf = (share: AppProps['share']) =>
    build(ciliumMesh(), dbWith({ share })).find('a', 'ServiceExport', 'data/db').spec;
  expect(specOf('local-first')).toEqual({ exportedAnnotations: { 'service.cilium.io/affinity': 'local' } });
  expect(specOf('balanced')).toBeUndefined();
});

test('applyImports moves the imports from reference/ into the namespaces', () => {
  const db = dbWith();
  const mesh = ciliumMesh({ discovery: 'mcs', applyImports: true }, { install: false });
  const output = build(mesh, db, webWith({ calls: [db] }));
  expect(output.warnings).toEqual([]);
  expect(namesOf(output, 'ServiceImport')).toEqual(['a/db', 'b/db', 'c/db']);
  expect(output.find('c', 'ServiceImport', 'data/db')).not.toHaveProperty('status');
  expect(output.documents('c/namespaces/data/kustomization.yaml')[0].resources).toContain('db.import.yaml');
  expect([...output.files.keys()].filter((path) => path.includes('/reference/'))).toEqual([]);
});
