import { describe, expect, test } from '@jest/globals';
import { address, allow, app, cluster, namespace, text } from 'sitewright';
import type { AppProps } from 'sitewright';
import { build, codesOf, type Output } from '../support/compile.js';
import { east, image, mesh, shop, west } from '../support/fleet.js';
import { isolatedIn, lab, NAME_LABEL, policyIds } from '../support/policies.js';

const GLOBAL = 'service.cilium.io/global';
const AFFINITY = 'service.cilium.io/affinity';
const SHARED = 'service.cilium.io/shared';

const ports = { sql: { port: 5432, targetPort: 6432 } };
const db = (props: Partial<AppProps<'sql'>> = {}) => app({ name: 'db', namespace: shop, image, ...props, ports });
const web = (props: Partial<AppProps> = {}) => app({ name: 'web', namespace: shop, image, ...props });

function servicesIn(output: Output, cluster: string): string[] {
  return output.objects(cluster, 'Service').map(({ metadata }) => `${metadata.namespace}/${metadata.name}`);
}

function envIn(output: Output, cluster: string): Record<string, string> {
  const [{ env }] = output.find(cluster, 'Deployment', 'shop/web').spec.template.spec.containers;
  return Object.fromEntries(env.map(({ name, value }: Record<string, string>) => [name, value]));
}

describe('a shared app', () => {
  test.each([
    ['local-first', 'local'],
    ['balanced', 'none'],
  ] as const)('that is %s has a global Service with the affinity %s', (share, affinity) => {
    const output = build(mesh, db({ share }));
    for (const cluster of ['east', 'west']) {
      const { metadata, spec } = output.find(cluster, 'Service', 'shop/db');
      expect(metadata.annotations).toEqual({ [GLOBAL]: 'true', [AFFINITY]: affinity });
      expect(spec).toEqual({
        selector: { [NAME_LABEL]: 'db' },
        ports: [{ name: 'sql', port: 5432, protocol: 'TCP', targetPort: 6432 }],
      });
    }
  });

  test('is the only kind whose Service is global, and only in a mesh', () => {
    expect(build(mesh, db()).find('east', 'Service', 'shop/db').metadata.annotations).toBeUndefined();
    expect(build(db({ share: 'balanced' })).find('east', 'Service', 'shop/db').metadata.annotations).toBeUndefined();
  });

  test('gets a Service that offers no pods in a calling cluster, and none where nobody calls', () => {
    const shared = db({ share: 'local-first', clusters: [east] });
    expect(servicesIn(build(mesh, shared, web()), 'west')).toEqual([]);
    const output = build(mesh, shared, web({ calls: [shared] }));
    const { metadata, spec } = output.find('west', 'Service', 'shop/db');
    expect(metadata.annotations).toEqual({ [GLOBAL]: 'true', [AFFINITY]: 'local', [SHARED]: 'false' });
    expect(spec.ports).toEqual(output.find('east', 'Service', 'shop/db').spec.ports);
    expect(output.find('west', 'Deployment', 'shop/db')).toBeUndefined();
  });

  test('whose own Service belongs to a chart or to someone else gets a second one', () => {
    const theirs = app({
      name: 'db',
      namespace: shop,
      selector: { app: 'pg' },
      ports,
      share: 'balanced',
      clusters: [east],
    });
    const output = build(mesh, theirs, web({ calls: [theirs], env: { DB: theirs.address() } }));
    for (const cluster of ['east', 'west']) {
      expect(servicesIn(output, cluster)).toEqual(['shop/db-global']);
      expect(envIn(output, cluster)).toEqual({ DB: 'db-global.shop.svc.cluster.local:5432' });
    }
    expect(output.find('east', 'Service', 'shop/db-global').spec.selector).toEqual({ app: 'pg' });
  });
});

describe('a cluster that calls into a namespace which it does not have', () => {
  const fleetWith = (props: object) => {
    const data = namespace({ name: 'data', clusters: [east], ...props });
    return build(mesh, db({ namespace: data, share: 'local-first' }), web({ calls: ['data/db'] }));
  };

  test('gets the Namespace unless it exists, the Service, its own Flux layer, and no policy', () => {
    const output = fleetWith({ labels: { team: 'data' } });
    const { metadata } = output.find('east', 'Namespace', 'data');
    expect(output.find('west', 'Namespace', 'data').metadata).toEqual({
      ...metadata,
      annotations: {
        'kustomize.toolkit.fluxcd.io/prune': 'disabled',
        'kustomize.toolkit.fluxcd.io/ssa': 'IfNotPresent',
      },
    });
    expect(servicesIn(output, 'west')).toEqual(['data/db']);
    expect(policyIds(output, 'west').filter((id) => id.startsWith('data/'))).toEqual([]);
    expect(output.find('west', 'Kustomization', 'flux-system/ns-data').spec.path).toBe('./dist/west/namespaces/data');
  });

  test('gets only the Service if someone else owns the namespace, whose pods there are unknown', () => {
    const output = fleetWith({ create: false });
    expect(output.find('west', 'Namespace', 'data')).toBeUndefined();
    expect(servicesIn(output, 'west')).toEqual(['data/db']);
    expect(isolatedIn(output).filter((line) => line.startsWith('west/data/'))).toEqual([]);
  });

  test('does not wait for the namespace’s dependencies, which it does not have either', () => {
    const output = fleetWith({ dependsOn: [namespace({ name: 'operators', clusters: [east] })] });
    expect(output.find('west', 'Kustomization', 'flux-system/ns-data').spec.dependsOn).toBeUndefined();
  });
});

describe("a calling cluster's Service never selects local pods with the same labels", () => {
  const elsewhere = { 'sitewright.dev/runs-in': 'another-cluster' };
  const standby = (selector: Record<string, string>) =>
    app({ name: 'standby', namespace: shop, clusters: [west], selector, calls: ['shop/db'] });

  test('of another release of one chart', () => {
    const primary = db({ image: undefined, selector: { app: 'pg' }, clusters: [east], share: 'local-first' });
    const output = build(mesh, primary, standby({ app: 'pg' }));
    expect(output.find('west', 'Service', 'shop/db-global').spec.selector).toEqual({ app: 'pg', ...elsewhere });
    expect(output.find('east', 'Service', 'shop/db-global').spec.selector).toEqual({ app: 'pg' });
  });

  test("of an app that borrows a generated app's name label", () => {
    const labels = { 'app.kubernetes.io/name': 'db' };
    const output = build(mesh, db({ clusters: [east], share: 'local-first' }), standby(labels));
    expect(output.find('west', 'Service', 'shop/db').spec.selector).toEqual({ ...labels, ...elsewhere });
  });
});

describe('a flow to one instance of a shared app', () => {
  const shared = db({ share: 'local-first' });
  const output = build(mesh, shared, web({ calls: [shared.in(east)], env: { DB: shared.address() } }));

  test('is dialled through a Service for that instance, since the usual one also leads to denied pods', () => {
    for (const cluster of ['east', 'west']) {
      expect(servicesIn(output, cluster)).toEqual(['shop/db', 'shop/db-east']);
      expect(envIn(output, cluster)).toEqual({ DB: 'db-east.shop.svc.cluster.local:5432' });
    }
  });

  test('whose selector picks up no pod of another instance', () => {
    const [there, here] = ['east', 'west'].map((cluster) => output.find(cluster, 'Service', 'shop/db-east'));
    expect(there.spec.selector).toEqual({ [NAME_LABEL]: 'db' });
    expect(there.metadata.annotations).toEqual({ [GLOBAL]: 'true', [AFFINITY]: 'local' });
    expect(here.spec.selector).toEqual({ [NAME_LABEL]: 'db', 'sitewright.dev/runs-in': 'east' });
    expect(here.metadata.annotations).toEqual({ [GLOBAL]: 'true', [AFFINITY]: 'local', [SHARED]: 'false' });
  });
});

describe('an address', () => {
  test('holds the Service port, whole or in parts, and is composed with text', () => {
    const target = db();
    const at = target.address('sql');
    const url = text`postgres://${at.host}:${at.port}/${text`db${7}`}`;
    const output = build(target, web({ calls: [target], env: { A: at, B: url, C: address('shop/db:sql') } }));
    expect(envIn(output, 'east')).toEqual({
      A: 'db.shop.svc.cluster.local:5432',
      B: 'postgres://db.shop.svc.cluster.local:5432/db7',
      C: 'db.shop.svc.cluster.local:5432',
    });
  });

  test('is resolved for each calling cluster', () => {
    const own = cluster({ name: 'own', kubernetes: '1.34.3', dns: { domain: 'own.internal' } });
    const wide = namespace({ name: 'shop', clusters: [east, west, own] });
    const theirs = app({
      name: 'db',
      namespace: wide,
      selector: { app: 'pg' },
      service: 'pg-rw',
      ports,
      share: 'balanced',
    });
    const output = build(
      mesh,
      theirs,
      web({ namespace: wide, calls: [theirs], env: { DB: text`//${theirs.address()}` } }),
    );
    expect(envIn(output, 'east')).toEqual({ DB: '//db-global.shop.svc.cluster.local:5432' });
    expect(envIn(output, 'own')).toEqual({ DB: '//pg-rw.shop.svc.own.internal:5432' });
  });

  test('may be pinned more narrowly than its flow', () => {
    const shared = db({ share: 'balanced' });
    const env = { READ: shared.address(), WRITE: shared.in(west).address() };
    const output = build(mesh, shared, web({ clusters: [east], calls: [shared], env }));
    expect(envIn(output, 'east')).toEqual({
      READ: 'db.shop.svc.cluster.local:5432',
      WRITE: 'db-west.shop.svc.cluster.local:5432',
    });
    expect(servicesIn(output, 'west')).toEqual(['shop/db', 'shop/db-west']);
  });

  test('is resolved in commands, arguments, files, init containers and Helm values', () => {
    const target = db();
    const at = target.address();
    const volumes = { conf: { mountPath: '/conf', files: { 'db.ini': text`db=${at}` } } };
    const helm = { repository: 'https://charts.example.org', chart: 'x', version: '1.0.0', values: { dbs: [{ at }] } };
    const output = build(
      target,
      web({ command: [at], args: [at], volumes, initContainers: [{ name: 'wait', args: [at] }] }),
      app({ name: 'chart', namespace: shop, selector: { app: 'chart' }, helm }),
      allow({ from: shop, to: target }),
    );
    const value = 'db.shop.svc.cluster.local:5432';
    expect(output.find('east', 'Deployment', 'shop/web').spec.template.spec).toMatchObject({
      containers: [{ command: [value], args: [value] }],
      initContainers: [{ args: [value] }],
    });
    expect(output.find('east', 'ConfigMap', 'shop/web-conf').data).toEqual({ 'db.ini': `db=${value}` });
    expect(output.find('east', 'HelmRelease', 'shop/chart').spec.values).toEqual({ dbs: [{ at: value }] });
  });

  test('needs a flow to that port from each cluster that is given it', () => {
    const target = db();
    const env = { DB: target.address() };
    const fromEast = allow({ from: 'east/shop/web', to: target });
    expect(codesOf(target, web({ env, calls: [{ to: target, ports: 9187 }] }))).toContain('address-without-flow');
    expect(codesOf(target, web({ env }), fromEast)).toEqual(['address-without-flow']);
    expect(codesOf(target, web({ overrides: [{ clusters: [east], reason: 'First', env }] }), fromEast)).toEqual([]);
  });

  test('is not satisfied by a flow to the app’s namesake in another cluster', () => {
    const other = db({ namespace: namespace({ name: 'shop', clusters: [lab] }) });
    const target = db();
    expect(codesOf(target, other, web({ calls: [target], env: { DB: other.address() } }))).toContain(
      'address-without-flow',
    );
  });

  test('refuses to become a string', () => {
    const at = db().address();
    for (const value of [at, at.host, text`${at}`]) {
      expect(() => `${value}`).toThrow('turned into a string');
      expect(() => JSON.stringify({ value })).toThrow('turned into a string');
    }
  });
});
