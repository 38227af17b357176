import { expect, test } from '@jest/globals';
import { app, text } from 'sitewright';
import type { HelmProps } from '../../src/model/helm.js';
import { build } from '../support/compile.js';
import { image, shop } from '../support/fleet.js';
import { documentsOf } from './support.js';

const metadata = { name: 'web', namespace: 'tools' };
const selector = { app: 'web' };
const chart = { repository: 'https://charts.example.org', chart: 'server', version: '1.2.3' };
const oci = { repository: 'oci://registry.example/charts/' };

const helmApp = (helm: Partial<HelmProps>) => documentsOf({ selector, helm: { ...chart, ...helm } });

test('a chart over HTTP gives a HelmRepository and a release that names its own storage', () => {
  expect(helmApp({})).toEqual([
    {
      apiVersion: 'source.toolkit.fluxcd.io/v1',
      kind: 'HelmRepository',
      metadata,
      spec: { interval: '1h', url: 'https://charts.example.org' },
    },
    {
      apiVersion: 'helm.toolkit.fluxcd.io/v2',
      kind: 'HelmRelease',
      metadata,
      spec: {
        interval: '10m',
        releaseName: 'web',
        targetNamespace: 'tools',
        storageNamespace: 'tools',
        chart: { spec: { chart: 'server', version: '1.2.3', sourceRef: { kind: 'HelmRepository', name: 'web' } } },
        install: { remediation: { retries: -1 } },
        upgrade: { remediation: { retries: 3 } },
      },
    },
  ]);
});

test('a chart in a registry gives an OCIRepository', () => {
  const [source, release] = helmApp({ ...oci, credentialsSecret: 'login' });
  expect(source).toEqual({
    apiVersion: 'source.toolkit.fluxcd.io/v1',
    kind: 'OCIRepository',
    metadata,
    spec: {
      interval: '1h',
      url: 'oci://registry.example/charts/server',
      ref: { tag: '1.2.3' },
      secretRef: { name: 'login' },
      layerSelector: { mediaType: 'application/vnd.cncf.helm.chart.content.v1.tar+gzip', operation: 'copy' },
    },
  });
  expect(release.spec.chartRef).toEqual({ kind: 'OCIRepository', name: 'web' });
  expect(release.spec.chart).toBeUndefined();
});

test.each([
  ['v1.2.3-rc.1', { tag: 'v1.2.3-rc.1' }],
  ['1.2.3+build.7', { tag: '1.2.3_build.7' }],
  ['1.2.x', { semver: '1.2.x' }],
  ['1.2', { semver: '1.2' }],
  ['>=1.0.0 <2.0.0', { semver: '>=1.0.0 <2.0.0' }],
])('in a registry, the version %s is %j', (version, ref) => {
  expect(helmApp({ ...oci, version })[0].spec.ref).toEqual(ref);
});

test("the release's name, CRD upgrades and the order of valuesFrom are kept", () => {
  const valuesFrom = [
    { kind: 'Secret', name: 'z', valuesKey: 'password', targetPath: 'auth.password' },
    { kind: 'ConfigMap', name: 'a', optional: true },
  ] as const;
  const [, release] = helmApp({ releaseName: 'old', upgradeCrds: true, valuesFrom });
  expect(release.metadata).toEqual(metadata);
  expect(release.spec).toMatchObject({ releaseName: 'old', upgrade: { crds: 'CreateReplace' }, valuesFrom });
});

test('values keep null, empty collections and any key, and lose only undefined', () => {
  const values = { affinity: null, args: [], map: {}, constructor: 'on', list: [null, { 8080: 0 }] };
  expect(helmApp({ values: { ...values, gone: undefined } })[1].spec.values).toStrictEqual(values);
});

test('addresses are resolved at any depth, and an override merges key by key', () => {
  const db = app({ name: 'db', namespace: shop, image, ports: { sql: 5432 } });
  const values = { sources: [{ url: text`sql://${db.address()}` }], size: { min: 1, max: 2 } };
  const overrides = [
    { clusters: ['west'], reason: 'Canary', helm: { version: '2.0.0', values: { size: { max: 9 } } } },
  ];
  const output = build(
    db,
    app({ name: 'web', namespace: shop, selector, calls: [db], helm: { ...chart, values }, overrides }),
  );
  const [east, west] = ['east', 'west'].map((cluster) => output.find(cluster, 'HelmRelease', 'shop/web').spec);
  const sources = [{ url: 'sql://db.shop.svc.cluster.local:5432' }];
  expect([east.chart.spec.version, east.values]).toEqual(['1.2.3', { sources, size: { min: 1, max: 2 } }]);
  expect([west.chart.spec.version, west.values]).toEqual(['2.0.0', { sources, size: { min: 1, max: 9 } }]);
});
