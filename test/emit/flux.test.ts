import { describe, expect, test } from '@jest/globals';
import { app, cilium, cluster, fleet, namespace, type FleetProps } from 'sitewright';
import { build, outputOf, type Output } from '../support/compile.js';
import { east, image, mesh, plain, shop, west } from '../support/fleet.js';
import { KEPT, tools } from './support.js';

/** One field of each Kustomization's spec, by its name. */
function fieldOf(output: Output, cluster: string, field: string) {
  return Object.fromEntries(
    output.objects(cluster, 'Kustomization').map(({ metadata, spec }) => [metadata.name, spec[field]]),
  );
}

const withFlux = (flux: FleetProps['flux']) => outputOf(fleet({ name: 'test', include: [shop], flux }));

describe('Kustomizations', () => {
  test("a namespace's prunes, and waits for nothing", () => {
    expect(build(tools).documents('plain/flux/ns-tools.yaml')).toEqual([
      {
        apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
        kind: 'Kustomization',
        metadata: { name: 'ns-tools', namespace: 'flux-system' },
        spec: {
          interval: '10m',
          retryInterval: '1m',
          sourceRef: { kind: 'GitRepository', name: 'flux-system' },
          path: './dist/plain/namespaces/tools',
          prune: true,
        },
      },
    ]);
  });

  test('all prune, and those of the platform leave their objects when they go', () => {
    const output = build(shop);
    expect(fieldOf(output, 'east', 'prune')).toEqual({
      'platform-cilium': true,
      'platform-cilium-config': true,
      'ns-shop': true,
    });
    expect(fieldOf(output, 'east', 'deletionPolicy')).toEqual({
      'platform-cilium': 'Orphan',
      'platform-cilium-config': 'Orphan',
    });
  });

  test("only those with Cilium's kinds wait for it", () => {
    const output = build(shop, namespace({ name: 'open', clusters: [east], defaultDeny: false }));
    const forCilium = [{ name: 'platform-cilium' }];
    expect(fieldOf(output, 'east', 'dependsOn')).toEqual({ 'platform-cilium-config': forCilium, 'ns-shop': forCilium });
    const crd = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };
    expect(fieldOf(output, 'east', 'healthChecks')).toEqual({
      'platform-cilium': [{ ...crd, name: 'ciliumnetworkpolicies.cilium.io' }],
    });
    // It would make Flux ignore healthChecks.
    expect(fieldOf(output, 'east', 'wait')).toEqual({});
  });

  test('none waits for a Cilium that is managed elsewhere', () => {
    const cni = cilium({ install: false, loadBalancer: { cidr: '192.0.2.16/28' } });
    const output = build(namespace({ name: 'team', clusters: [cluster({ name: 'lab', kubernetes: '1.34.3', cni })] }));
    expect(fieldOf(output, 'lab', 'dependsOn')).toStrictEqual({
      'platform-cilium-config': undefined,
      'ns-team': undefined,
    });
  });

  test('a dependency is sorted in, and is then checked for health', () => {
    const lab = cluster({ name: 'lab', kubernetes: '1.34.3', constructs: () => undefined, dependsOn: ['b'] });
    const [a, b] = [namespace({ name: 'a', clusters: [lab] }), namespace({ name: 'b', clusters: [lab] })];
    const output = build(namespace({ name: 'c', clusters: [lab], dependsOn: [b, a] }));
    expect(fieldOf(output, 'lab', 'dependsOn')).toEqual({
      'platform-constructs': [{ name: 'ns-b' }],
      'ns-c': [{ name: 'ns-a' }, { name: 'ns-b' }],
    });
    expect(fieldOf(output, 'lab', 'wait')).toEqual({ 'ns-a': true, 'ns-b': true });
    expect(fieldOf(output, 'lab', 'timeout')).toEqual({ 'ns-a': '5m', 'ns-b': '5m' });
  });

  test.each([
    ['clusters/prod', './clusters/prod/east/namespaces/shop'],
    ['./a//b/', './a/b/east/namespaces/shop'],
    ['.', './east/namespaces/shop'],
  ])('the path %s gives %s', (path, written) => {
    expect(fieldOf(withFlux({ path }), 'east', 'path')['ns-shop']).toBe(written);
  });

  test.each([
    ['fleet', { kind: 'GitRepository', name: 'fleet' }],
    [
      { kind: 'Bucket', name: 'fleet', namespace: 'ops' },
      { kind: 'Bucket', name: 'fleet', namespace: 'ops' },
    ],
  ] as const)('the source %j is that of every layer', (source, written) => {
    expect(Object.values(fieldOf(withFlux({ source }), 'east', 'sourceRef'))).toEqual([written, written, written]);
  });

  test.each([{}, { secretRef: { name: 'sops-age' } }])(
    'with the decryption %j, the network needs no key',
    (decryption) => {
      expect(fieldOf(withFlux({ decryption }), 'east', 'decryption')).toEqual({
        'ns-shop': { provider: 'sops', ...decryption },
      });
    },
  );
});

describe("a namespace's folder", () => {
  test('lists each of its files, and holds no empty one', () => {
    const quiet = app({ name: 'quiet', namespace: shop, selector: { app: 'quiet' } });
    const db = app({ name: 'db', namespace: shop, image, ports: { sql: 5432 } });
    const output = build(app({ name: 'web', namespace: shop, selector: { app: 'web' }, calls: [db] }), quiet, db);
    const resources = ['namespace.yaml', 'db.app.yaml', 'db.policy.yaml', 'web.policy.yaml'];
    const folder = 'east/namespaces/shop/';
    expect(output.documents(`${folder}kustomization.yaml`)).toEqual([
      { apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', resources },
    ]);
    const written = [...output.files.keys()].filter((path) => path.startsWith(folder));
    expect(written.sort()).toEqual([...resources, 'kustomization.yaml'].map((name) => folder + name).sort());
  });

  test('has a Namespace that is never pruned, with every Pod Security label', () => {
    const podSecurity = { enforce: 'baseline', enforceVersion: 'v1.30', warn: 'restricted' } as const;
    const team = namespace({
      name: 'team',
      clusters: [plain],
      podSecurity,
      labels: { a: 'b' },
      annotations: { c: 'd' },
    });
    expect(build(team).find('plain', 'Namespace', 'team').metadata).toEqual({
      name: 'team',
      annotations: { c: 'd', ...KEPT },
      labels: {
        a: 'b',
        'pod-security.kubernetes.io/enforce': 'baseline',
        'pod-security.kubernetes.io/enforce-version': 'v1.30',
        'pod-security.kubernetes.io/warn': 'restricted',
        'pod-security.kubernetes.io/warn-version': 'latest',
        'pod-security.kubernetes.io/audit': 'baseline',
        'pod-security.kubernetes.io/audit-version': 'latest',
      },
    });
  });

  test('has no Namespace with create: false', () => {
    const output = build(namespace({ name: 'team', clusters: [plain], create: false }));
    expect(output.objects('plain', 'Namespace')).toEqual([]);
    expect(output.objects('plain', 'NetworkPolicy')).not.toEqual([]);
  });

  test("in a cluster that only calls it, runs no constructs and waits for none of the namespace's dependencies", () => {
    const ran: string[] = [];
    const dependsOn = [namespace({ name: 'operators', clusters: [east] })];
    const bank = namespace({
      name: 'bank',
      clusters: [east],
      dependsOn,
      constructs: (_, { cluster }) => void ran.push(cluster),
    });
    const pay = app({ name: 'pay', namespace: bank, image, ports: { grpc: 50051 }, share: 'balanced' });
    const output = build(mesh, pay, app({ name: 'web', namespace: shop, clusters: [west], image, calls: [pay] }));
    expect(ran).toEqual(['east']);
    expect(output.documents('west/namespaces/bank/pay.app.yaml').map(({ kind }) => kind)).toEqual(['Service']);
    expect(fieldOf(output, 'west', 'dependsOn')['ns-bank'] ?? []).not.toContainEqual({ name: 'ns-operators' });
  });
});
