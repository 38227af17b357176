import { expect, test } from '@jest/globals';
import { app, namespace } from 'sitewright';
import type { Cluster } from 'sitewright';
import type { Json } from '../support/compile.js';
import { east, image, mesh, shop, west } from '../support/fleet.js';
import { call, denyAll, folderWith, ingressHalf, json, run, treeOf, workload } from './support.js';

const bank = namespace({ name: 'bank', clusters: [east, west] });

interface Version {
  /** Those that pay serves, of which web may call the `called`. */
  ports?: number[];
  called?: number[];
  clusters?: Cluster[];
  payLabel?: string;
  webLabel?: string;
}

/** web runs in west, and calls pay. */
function fleetWith({
  ports = [50051],
  called = ports,
  clusters = [east],
  payLabel = 'pay',
  webLabel = 'web',
}: Version): object[] {
  const named = Object.fromEntries(ports.map((port) => [`p${port}`, port]));
  const pay = app({ name: 'pay', namespace: bank, clusters, share: 'local-first', image, ports: named });
  const chart = app({ name: 'chart', namespace: bank, clusters: [west], selector: { app: payLabel } });
  const calls = [
    { to: pay, ports: called },
    { to: chart, ports: [443] },
  ];
  return [
    mesh,
    pay,
    chart,
    app({ name: 'web', namespace: shop, clusters: [west], selector: { app: webLabel }, calls }),
  ];
}

function described({ rollout }: Json): string[] {
  return rollout.map(({ from, to, cause, firstUpdated }: Json) => `${from} -> ${to} ${cause} ${firstUpdated}`);
}

const folderFor = (base: Version, head: Version) =>
  folderWith({ ...treeOf('base', fleetWith(base)), ...treeOf('dist', fleetWith(head)) });

test.each<[string, Version, Version, string[]]>([
  ['a port that moves', {}, { ports: [50052] }, ['west/shop/web -> east/bank/pay port either']],
  ['one of two ports that moves', { ports: [1, 2] }, { ports: [1, 3] }, ['west/shop/web -> east/bank/pay port either']],
  [
    'a switch between two ports that are both served',
    { ports: [1, 2], called: [1] },
    { ports: [1, 2], called: [2] },
    ['west/shop/web -> east/bank/pay port either'],
  ],
  ['a port added beside the old one', {}, { ports: [50051, 50052] }, []],
  ['the old port removed afterwards', { ports: [50051, 50052] }, { ports: [50052] }, []],
  ["the callee's labels", {}, { payLabel: 'pay-2' }, ['west/shop/web -> west/bank/chart labels either']],
  [
    "the caller's labels",
    {},
    { webLabel: 'web-2' },
    ['west/shop/web -> east/bank/pay labels either', 'west/shop/web -> west/bank/chart labels either'],
  ],
  ['a callee that moves', {}, { clusters: [west] }, ['west/shop/web -> east/bank/pay move callee']],
  ['a callee that gains a cluster', {}, { clusters: [east, west] }, []],
  ['a callee that leaves one of two', { clusters: [east, west] }, { clusters: [west] }, []],
])('%s', async (_, base, head, outages) => {
  expect(described(await json(folderFor(base, head), 'diff', 'base'))).toEqual(outages);
});

test('says how to split the change, and can fail on it', async () => {
  const { stdout, status } = await run(folderFor({}, { ports: [50052] }), 'diff', 'base', '--fail-on', 'rollout');
  expect(stdout).toMatch(
    /Rollout order\n.*breaks while only one side.*\n {2}! west\/shop\/web → east\/bank\/pay {2}TCP\/50051\n.*first serve and allow the new beside the old/,
  );
  expect(status).toBe(1);
});

const foreign = async (base: object[], head: object[]) =>
  described(await json(folderWith({ 'a/all.yaml': base, 'b/all.yaml': head }), 'diff', 'a', 'b'));

test('a change inside one namespace is applied at once', async () => {
  const version = (port: number) => [
    workload('a/web'),
    workload('a/db', { ports: [port] }),
    denyAll('a'),
    ...call('a/web', 'a/db', port),
  ];
  expect(await foreign(version(1), version(2))).toEqual([]);
});

test('a caller that gains a label is safe if it is updated first', async () => {
  const base = [workload('a/web'), workload('b/db'), ingressHalf('a/web', 'b/db', 8080)];
  const byRole = JSON.parse(JSON.stringify(base[2]).replace('{"app":"web"}', '{"role":"client"}'));
  const head = [workload('a/web', { labels: { app: 'web', role: 'client' } }), base[1], byRole];
  expect(await foreign(base, head)).toEqual(['a/web -> b/db labels callee']);
  expect(await foreign(head, base)).toEqual(['a/web -> b/db labels caller']);
});

test('a port that moves breaks a call although the callee admits every port', async () => {
  const version = (port: number) => [
    workload('a/web'),
    workload('b/db', { ports: [port] }),
    denyAll('a'),
    call('a/web', 'b/db', port)[0],
  ];
  expect(await foreign(version(1), version(2))).toEqual(['a/web -> b/db port either']);
});

test('new isolation with both halves in place breaks nothing', async () => {
  const pods = [workload('a/web'), workload('b/db')];
  expect(await foreign(pods, [...pods, denyAll('a'), denyAll('b'), ...call('a/web', 'b/db', 8080)])).toEqual([]);
});

test.each<[string, object, string[]]>([
  [
    "a Service's port number, for a caller that dials it",
    { ports: { grpc: { port: 81, targetPort: 8080 } } },
    ['west/shop/web -> east/bank/pay service either'],
  ],
  [
    "a shared port's name",
    { ports: { rpc: { port: 80, targetPort: 8080 } } },
    ['west/shop/web -> east/bank/pay service either'],
  ],
  [
    'a shared app that becomes local',
    { clusters: [east, west], share: undefined },
    ['west/shop/web -> east/bank/pay move callee'],
  ],
  ['a callee that changes namespace', { namespace: shop }, ['west/shop/web -> east/bank/pay move callee']],
  ['another image', { image: 'registry.example/pay:2.0.0' }, []],
])('%s', async (_, change, outages) => {
  const version = (props: object) => {
    const given = {
      name: 'pay',
      namespace: bank,
      clusters: [east],
      share: 'local-first',
      image,
      ports: { grpc: { port: 80, targetPort: 8080 } },
      ...props,
    };
    const pay = app(Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) as never);
    return [
      mesh,
      bank,
      pay,
      app({ name: 'web', namespace: shop, clusters: [west], image, calls: [pay], env: { PAY: pay.address() } }),
    ];
  };
  const root = folderWith({ ...treeOf('base', version({})), ...treeOf('dist', version(change)) });
  expect(described(await json(root, 'diff', 'base'))).toEqual(outages);
});
