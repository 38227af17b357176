import { describe, expect, test } from '@jest/globals';
import { allow, anyPod, app, cilium, cluster, clusterMesh, namespace, world } from 'sitewright';
import type { AppProps, Cluster } from 'sitewright';
import { build, codesOf } from '../support/compile.js';
import { east, image, mesh, paris, shop, west } from '../support/fleet.js';
import { endpoint, halvesOf, lab, policy, tcp } from '../support/policies.js';

const db = (props: Partial<AppProps<'sql'>> = {}) =>
  app({ name: 'db', namespace: shop, image, ...props, ports: { sql: { port: 5432, targetPort: 6432 } } });
const web = app({ name: 'web', namespace: shop, image });

/** Both halves of each flow, given as `caller target`. */
function mirrored(port: string, ...flows: string[]): string[] {
  const pairs = flows.map((flow) => flow.split(' '));
  return pairs.flatMap(([from, to]) => [`${from} -> ${to} ${port}`, `${to} <- ${from} ${port}`]).sort();
}

describe('a flow in a mesh', () => {
  test('stays inside each cluster unless the target is shared', () => {
    expect(halvesOf(build(mesh, web, db(), allow({ from: web, to: 'shop/db' })))).toEqual(
      mirrored('TCP/6432', 'east/shop/web east/shop/db', 'west/shop/web west/shop/db'),
    );
  });

  test.each(['local-first', 'balanced'] as const)('reaches every instance of an app shared %s', (share) => {
    expect(halvesOf(build(mesh, web, db({ share }), allow({ from: web, to: 'shop/db' })))).toEqual(
      mirrored(
        'TCP/6432',
        'east/shop/web east/shop/db',
        'east/shop/web west/shop/db',
        'west/shop/web east/shop/db',
        'west/shop/web west/shop/db',
      ),
    );
  });

  test('puts egress in the caller’s cluster and ingress in the callee’s', () => {
    const front = namespace({ name: 'front', clusters: [west] });
    const caller = app({ name: 'web', namespace: front, image, calls: ['shop/db'] });
    const output = build(mesh, caller, db({ share: 'local-first', clusters: [east] }));
    expect(policy(output, 'west', 'front/app-web').spec.egress).toEqual([
      { toEndpoints: [endpoint('east', 'shop', 'db')], toPorts: tcp(6432) },
    ]);
    expect(policy(output, 'east', 'shop/app-db').spec.ingress).toEqual([
      { fromEndpoints: [endpoint('west', 'front', 'web')], toPorts: tcp(6432) },
    ]);
    expect(halvesOf(output)).toHaveLength(2);
  });

  test('does not cross because its caller is shared, or because its target’s namespace holds a shared app', () => {
    const flows = [allow({ from: 'shop/db', to: web, ports: 1000 }), allow({ from: web, to: shop, ports: 1000 })];
    expect(halvesOf(build(mesh, web, db({ share: 'balanced' }), flows))).toEqual(
      mirrored(
        'TCP/1000',
        ...['east', 'west'].flatMap((x) => [`${x}/shop/db ${x}/shop/web`, `${x}/shop/web ${x}/shop/*`]),
      ),
    );
  });

  test('from outside is written only where the app runs', () => {
    const shared = db({ share: 'balanced', clusters: [east] });
    expect(halvesOf(build(mesh, shared, allow({ from: world(), to: shared })))).toEqual([
      'east/shop/db <- entity:world TCP/6432',
    ]);
  });

  test('never leaves the mesh', () => {
    const wide = namespace({ name: 'wide', clusters: [east, west, lab] });
    const shared = db({ namespace: wide, share: 'balanced', clusters: [east, lab] });
    expect(halvesOf(build(mesh, shared, allow({ from: wide, to: shared })))).toEqual(
      mirrored('TCP/6432', 'east/wide/* east/wide/db', 'west/wide/* east/wide/db', 'lab/wide/* lab/wide/db'),
    );
  });

  test('names a cluster as its Cilium does', () => {
    const managed = (name: string, id: number) =>
      cluster({
        name,
        site: paris,
        kubernetes: '1.34.3',
        podCidr: `10.${id}.0.0/16`,
        cni: cilium({ install: false, clusterName: `c${id}` }),
      });
    const [north, south] = [managed('north', 3), managed('south', 4)] as [Cluster, Cluster];
    const members = [north, south].map((each, index) => ({
      cluster: each,
      id: index + 3,
      address: `192.0.2.${index + 3}`,
    }));
    const both = namespace({ name: 'both', clusters: [north, south] });
    const shared = db({ namespace: both, share: 'local-first', clusters: [north] });
    const output = build(clusterMesh({ name: 'axis', members }), shared, allow({ from: both.in(south), to: shared }));
    expect(halvesOf(output, { dns: true }).filter((line) => !line.endsWith('UDP/53'))).toEqual([
      'north/both/* -> c3/kube-system/k8s-app=kube-dns TCP/53',
      'north/both/db <- c4/both/* TCP/6432',
      'south/both/* -> c3/both/db TCP/6432',
      'south/both/* -> c4/kube-system/k8s-app=kube-dns TCP/53',
    ]);
  });
});

describe('pins', () => {
  const shared = db({ share: 'local-first' });

  test('narrow the caller', () => {
    expect(halvesOf(build(mesh, web, shared, allow({ from: web.in(west), to: shared })))).toEqual(
      mirrored('TCP/6432', 'west/shop/web east/shop/db', 'west/shop/web west/shop/db'),
    );
  });

  test('narrow the target', () => {
    expect(halvesOf(build(mesh, web, shared, allow({ from: web, to: shared.in(east).port('sql') })))).toEqual(
      mirrored('TCP/6432', 'east/shop/web east/shop/db', 'west/shop/web east/shop/db'),
    );
  });

  test('let a standby call its primary, and not the reverse', () => {
    expect(halvesOf(build(mesh, shared, allow({ from: shared.in(west), to: shared.in(east) })))).toEqual(
      mirrored('TCP/6432', 'west/shop/db east/shop/db'),
    );
  });

  test('narrow a namespace and any pod', () => {
    expect(halvesOf(build(mesh, shared, allow({ from: shop.in(west), to: shared.in(east) })))).toEqual(
      mirrored('TCP/6432', 'west/shop/* east/shop/db'),
    );
    expect(halvesOf(build(mesh, shared, allow({ from: anyPod().in(west), to: shared.in(east) })))).toEqual([
      'east/shop/db <- west/*/* TCP/6432',
      'west/shop/* -> east/shop/db TCP/6432',
    ]);
    expect(halvesOf(build(mesh, shop, allow({ from: world(), to: anyPod(80).in(west) })))).toEqual([
      'west/shop/* <- entity:world TCP/80',
    ]);
  });

  test('do not make a flow cross', () => {
    const local = db();
    expect(codesOf(mesh, web, local, allow({ from: web.in(west), to: local.in(east) }))).toEqual([
      'unreachable-target',
    ]);
    expect(codesOf(mesh, web, allow({ from: web.in(west), to: shop.in(east), ports: 1 }))).toEqual([
      'unreachable-target',
    ]);
  });
});

describe('a caller left with no instance is an error', () => {
  const call = allow({ from: web, to: 'shop/db' });

  test('without share', () => {
    expect(codesOf(mesh, web, db({ clusters: [east] }), call)).toEqual(['unreachable-target']);
  });

  test('without the mesh', () => {
    expect(codesOf(web, db({ clusters: [east], share: 'balanced' }), call)).toEqual([
      'share-without-mesh',
      'unreachable-target',
    ]);
  });
});
