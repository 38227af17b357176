import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { ApiObject } from 'cdk8s';
import { allow, app, cidr, fleet, fqdn, namespace, world, type AppProps } from 'sitewright';
import { inspectFleet } from 'sitewright/testing';
import { Project, ROOT } from '../cli/project.js';
import { clustersRunning, Files } from '../drift/support.js';
import type { Json } from '../support/compile.js';
import { east, image, mesh, shop, west } from '../support/fleet.js';

function shopWith(props: Partial<AppProps> = {}, ...more: object[]) {
  const db = app({ name: 'db', namespace: shop, image, clusters: [east], share: 'balanced', ports: { sql: 5432 } });
  const cache = app({ name: 'cache', namespace: shop, image, ports: { redis: { port: 80, targetPort: 6379 } } });
  const overrides = [{ clusters: [west], reason: 'Smaller site', replicas: 2 }, ...(props.overrides ?? [])];
  const common = { name: 'web', namespace: shop, image, ports: { http: 8080 }, replicas: 3, calls: [db, cache] };
  const web = app({ ...common, ...props, overrides });
  const visitors = allow({ from: world(), to: web.in(east).port('http') });
  return fleet({ name: 'test', include: [mesh, db, cache, web, visitors, ...more] });
}

const sites = inspectFleet(shopWith());

describe('differences()', () => {
  test('gives each with its reason', () => {
    expect(sites.differences()).toContain(
      'Override of shop/web: Smaller site\n  Deployment shop/web, spec.replicas: east has 3, west has 2\n',
    );
  });

  test('stays the same when both sites change alike', () => {
    const extra = app({ name: 'extra', namespace: namespace({ name: 'new', clusters: [east, west] }), image });
    const changed = shopWith({ image: 'web:2', env: { A: '1' } }, extra, allow({ from: extra, to: 'shop/cache' }));
    expect(inspectFleet(changed).differences()).toBe(sites.differences());
  });

  const writing =
    (value: (cluster: string) => string): AppProps['constructs'] =>
    (scope, { cluster }) => {
      const data = { value: value(cluster) };
      new ApiObject(scope, 'x', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'x' }, data });
    };

  test("stays the same when a value that holds the cluster's name changes alike", () => {
    const [before, after] = ['v1', 'v2'].map((tag) => shopWith({ constructs: writing((name) => `${tag}.${name}`) }));
    expect(inspectFleet(after).differences()).toBe(inspectFleet(before).differences());
  });

  test.each<[string, Partial<AppProps>, object[]]>([
    ['web:2', { overrides: [{ clusters: [west], reason: 'Canary', image: 'web:2' }] }, []],
    ['Undeclared', { constructs: writing((name) => `${name === 'east'}`) }, []],
    ['TCP/22', {}, [allow({ from: 'west/shop/cache', to: world(22) })]],
    ['Namespace lab: only in west', {}, [namespace({ name: 'lab', clusters: [west] })]],
  ])('changes when one strays, and shows %s', (shown, props, more) => {
    expect(sites.differences()).not.toContain(shown);
    expect(inspectFleet(shopWith(props, ...more)).differences()).toContain(shown);
  });

  test("follows the CNI's version, only as far as it differs", () => {
    const running = (...versions: string[]) =>
      inspectFleet(fleet({ name: 'test', include: clustersRunning(...versions) })).differences();
    expect(running('1.19.5', '1.19.5')).toBe(running('1.19.6', '1.19.6'));
    expect(running('1.19.5', '1.19.6')).toContain('c0 has "1.19.5", c1 has "1.19.6"');
  });
});

test('flows() lists a flow a line', () => {
  expect(sites.flows()).toBe(`entity:world → east/shop/web on TCP/8080
east/shop/web → east/shop/cache on TCP/6379
east/shop/web → east/shop/db on TCP/5432
west/shop/web → east/shop/db on TCP/5432
west/shop/web → west/shop/cache on TCP/6379`);
});

test("tree() gives a cluster's files, or a site's", () => {
  expect(sites.tree('west')['west/namespaces/shop/web.app.yaml']).toContain('replicas: 2');
  expect(sites.tree('paris')).toEqual({ ...sites.tree('east'), ...sites.tree('west') });
  expect(() => sites.tree('wast')).toThrow('There is no cluster or site "wast". Did you mean');
});

describe('assertions on flows', () => {
  type Call = [from: string, to: string, port?: number | string];

  test.each<Call>([
    ['shop/web', 'shop/cache'],
    ['shop/web', 'shop/cache', 'redis'],
    ['west/shop/web', 'shop/db', 5432],
    ['entity:world', 'east/shop/web', 'TCP/8080'],
    ['203.0.113.9', 'east/shop/web'],
  ])('know that %s reaches %s', (...call) => {
    sites.assertAllowed(...call);
    expect(() => sites.assertDenied(...call)).toThrow(/^Expected \S+ not to reach .*: allowed.* by a rule/s);
  });

  test.each<Call>([
    ['shop/cache', 'shop'],
    ['shop/web', 'shop/db', 22],
    ['west/shop/web', 'east/shop/cache'],
    ['shop/*', 'fqdn:example.org'],
  ])('know that %s does not reach %s', (...call) => {
    sites.assertDenied(...call);
    expect(() => sites.assertAllowed(...call)).toThrow(/^Expected \S+ to reach .*: blocked.*no rule allows this/s);
  });

  test.each<Call>([
    ['entity:world', 'shop/web'],
    ['shop/*', 'shop/db'],
    ['shop/web', 'shop/db', '5432-5433'],
  ])('both fail where %s reaches only a part of %s', (...call) => {
    expect(() => sites.assertAllowed(...call)).toThrow('Expected');
    expect(() => sites.assertDenied(...call)).toThrow('Expected');
  });

  test.each<[Call, string]>([
    [['shop/cahce', 'shop/db'], 'Did you mean "shop/cache"?'],
    [['shop/cache', 'wets/shop/web'], 'Nothing in the manifests is called "wets/shop/web"'],
    [['shpo/*', 'shop/db'], 'Nothing in the manifests is called "shpo/*"'],
    [['shop/cache', 'west/shop/db'], 'Nothing in the manifests is called "west/shop/db"'],
    [['entity:wrold', 'shop/db'], 'is not a peer'],
    [['shop/cache', 'shop/db', 'slq'], '"slq" is not a port'],
    [['shop/web', 'shop/cache', 80], 'the port of the Service "cache"'],
    [['shop/web', 'db.shop.svc.cluster.local'], 'Did you mean "shop/db"?'],
    [['shop/web', 'fqdn:db.shop.svc.clusterset.local'], "as in 'shop/db'"],
    [[undefined as Json, 'shop/db'], 'A peer is a name'],
  ])('never pass on the mistake in %j', (call, says) => {
    expect(() => sites.assertDenied(...call)).toThrow(says);
    expect(() => sites.assertAllowed(...call)).toThrow(says);
  });
});

describe('a denial covers every part of a wide peer', () => {
  const office = cidr('203.0.113.0/24');
  const flows = [
    allow({ from: 'shop/cache', to: [cidr('198.18.0.0/16', 'UDP/514'), fqdn('api.bank.example', 443)] }),
    allow({ from: office, to: 'shop/db:sql' }),
  ];
  const open = inspectFleet(shopWith({}, flows));

  test.each<[string, string, (string | number)?]>([
    ['shop/cache', '0.0.0.0/0'],
    ['shop/cache', '198.0.0.0/8'],
    ['shop/cache', 'entity:world', 'UDP/514'],
    ['shop/cache', 'entity:world', 443],
    ['shop/cache', 'fqdn:*.bank.example'],
    ['entity:world', 'shop/db'],
    // The pods of kube-system, which no manifest shows, are open.
    ['east', '8.8.8.8'],
    ['east/*/*', '8.8.8.8'],
  ])('%s reaches some of %s', (...call) => {
    expect(() => open.assertDenied(...call)).toThrow(/^Expected \S+ not to reach .*: allowed/s);
  });

  test.each<[string, string, (string | number)?]>([
    ['shop/cache', '199.0.0.0/8'],
    ['shop/cache', 'entity:world', 22],
    ['shop/cache', 'fqdn:*.shop.example'],
    ['shop/db', 'entity:world'],
    ['entity:world', 'shop/cache'],
    ['shop', '8.8.8.8'],
  ])('%s reaches none of %s', (...call) => {
    expect(() => open.assertDenied(...call)).not.toThrow();
  });
});

describe('inspectFleet()', () => {
  test('fails with the diagnostics of a fleet that does not compile', () => {
    expect(() => inspectFleet(shopWith({ replica: 3 } as Json))).toThrow(
      /^The fleet does not compile\.\n\nerror\[unknown-prop\].*test\/testing\/kit\.test\.ts:\d+.*Did you mean "replicas"\?$/s,
    );
  });

  test('says what it takes', () => {
    expect(() => inspectFleet({ default: shopWith() } as Json)).toThrow('give its default export');
    expect(() => inspectFleet(shop as Json)).toThrow('not a namespace');
    expect(() => inspectFleet(join(ROOT, 'sites'))).toThrow('is not a tree that Sitewright wrote');
    expect(() => inspectFleet(join(ROOT, 'nowhere'))).toThrow('nowhere');
  });

  test('gives the same from a tree on disk, where it also sees a hand edit', () => {
    const project = new Project(Object.fromEntries(Files.of(shopWith()).texts));
    const fromDisk = inspectFleet(project.root);
    expect([fromDisk.differences(), fromDisk.flows()]).toEqual([sites.differences(), sites.flows()]);
    expect(fromDisk.tree('west')).toEqual(sites.tree('west'));
    fromDisk.assertNoDrift();

    const path = 'east/namespaces/shop/db.app.yaml';
    project.write(path, project.read(path).replace(':1.0.0', ':1.0.1'));
    const edited = inspectFleet(project.root);
    expect(edited.differences()).toMatch(/^Edited by hand\n {2}Deployment shop\/db differs in .*image/);
    expect(() => edited.assertNoDrift()).toThrow(/^The sites have drifted\.\n\nerror\[edited-by-hand\]/);
  });

  test("is found under the package's name, with no test runner", () => {
    const project = new Project({
      'try.mjs': `import { inspectFleet } from 'sitewright/testing';
inspectFleet(process.argv[2]).assertAllowed('shop/frontend', 'shop/cartservice');`,
    });
    fs.mkdirSync(project.path('node_modules'));
    fs.symlinkSync(ROOT, project.path('node_modules/sitewright'), 'junction');
    expect(project.node(['try.mjs', join(ROOT, 'dist')])).toMatchObject({ status: 0, stderr: '' });
  });
});
