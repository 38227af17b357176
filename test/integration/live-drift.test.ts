import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { readFleet } from '../../src/analysis/fleet/fleet.js';
import { diskFiles } from '../../src/analysis/input/file-sets.js';
import { readSnapshot } from '../../src/analysis/input/snapshot.js';
import { dumpCommand } from '../../src/analysis/live/kinds.js';
import { groupBy } from '../../src/util/collections.js';
import { BIN, environment, ROOT } from '../cli/project.js';
import { chartFleet } from '../live/fleets.js';
import { verdictOf, type Verdict } from '../live/support.js';
import { brief, folderWith, policy, treeOf } from '../review/support.js';
import { useApiServer } from './harness/api-server.js';
import { committedClusters } from './harness/committed-trees.js';
import { judgeCluster } from './harness/judge-cluster.js';
import { CLUSTER_JUDGES, describeWithJudges } from './harness/judges.js';
import { Kinds } from './harness/kinds.js';
import { kubectl } from './harness/kubectl.js';

/** One that Pod Security's `restricted` admits. */
function restrictedPod(namespace: string, name: string, labels: object): object {
  const securityContext = {
    allowPrivilegeEscalation: false,
    capabilities: { drop: ['ALL'] },
    runAsNonRoot: true,
    seccompProfile: { type: 'RuntimeDefault' },
  };
  const spec = { containers: [{ name: 'main', image: 'main', securityContext }] };
  return { apiVersion: 'v1', kind: 'Pod', metadata: { name, namespace, labels }, spec };
}

describeWithJudges('drift --live, on what kubectl prints of a real API server', [...CLUSTER_JUDGES, 'kubectl'], () => {
  const server = useApiServer();
  const run = (line: string, input?: object) => kubectl(server, line.split(' '), input);
  const patch = (object: string, ...operations: object[]) =>
    kubectl(server, ['patch', ...object.split(' '), '--type=json', '-p', JSON.stringify(operations)]);
  const scratch = folderWith({});
  let current: { path: string; cluster: string; get: string } | undefined;

  beforeAll(async () => {
    const kinds = new Kinds(server);
    for (const kind of ['CiliumNetworkPolicy', 'CiliumClusterwideNetworkPolicy']) {
      await kinds.resourceOf({ apiVersion: 'cilium.io/v2', kind, metadata: { name: '' } });
    }
  });

  /** Takes the place of the last tree. No controller removes Namespaces, so those stay, as other people's would. */
  async function apply(repository: string, folder: string): Promise<void> {
    const resources = current?.get.split(' ')[1].replace('namespaces,', '');
    if (resources) await run(`delete ${resources} --all-namespaces --all --wait=false`);
    const [path, name] = [dirname(folder), basename(folder)];
    const cluster = readFleet(readSnapshot(diskFiles(path, path))).clusters.find((each) => each.name === name)!;
    await judgeCluster(repository, folder, { server });
    const items = cluster.pods.flatMap(({ manifest, namespace, name, labels }) =>
      manifest ? [] : [restrictedPod(namespace, `${name}-0`, Object.fromEntries(labels))],
    );
    if (items.length > 0) await run('create --validate=false -f -', { apiVersion: 'v1', kind: 'List', items });
    current = { path, cluster: name, get: dumpCommand(cluster).replace('kubectl ', '') };
  }

  /** Of a dump that is taken with the command which the product prints. */
  async function verdict(change: (get: string) => string = (get) => get): Promise<Verdict> {
    fs.writeFileSync(join(scratch, 'dump.yaml'), await run(change(current!.get)));
    return verdictOf(scratch, current!);
  }

  // The clusters of one tree hold the same kinds of object, so the first stands for them all.
  const trees = groupBy(committedClusters(ROOT), ({ repositoryRoot }) => repositoryRoot);
  test.each(Array.from(trees.values(), ([first]) => first))(
    '$name is silent after a clean apply',
    async ({ repositoryRoot, clusterFolder }) => {
      await apply(repositoryRoot, clusterFolder);
      const { status, diagnostics, notInDump } = await verdict();
      expect([status, diagnostics]).toEqual([0, []]);
      expect(notInDump?.filter((kind) => !kind.endsWith('NetworkPolicy'))).toEqual([]);
    },
  );

  describe('the reference fleet', () => {
    beforeAll(() => apply(ROOT, join(ROOT, 'dist/toulouse')));

    test('is silent as JSON with managedFields, through a pipe', async () => {
      const input = await run(current!.get.replace('yaml', 'json --show-managed-fields'));
      const args = [BIN, 'drift', '--cluster', 'toulouse', '--live', '-'];
      const result = spawnSync(process.execPath, args, { cwd: ROOT, env: environment(), input, encoding: 'utf8' });
      expect(result).toMatchObject({
        status: 0,
        stdout: '',
        stderr: expect.stringMatching(/^toulouse matches its tree/),
      });
    });

    test('says what a dump of one namespace leaves out', async () => {
      const { status, diagnostics } = await verdict((get) => get.replace('--all-namespaces', '-n shop'));
      expect([status, diagnostics]).toMatchObject([0, [{ message: expect.stringContaining('shop alone') }]]);
    });

    test("shows a route's new backend among all the defaults of its CRD", async () => {
      const backend = (value: string) => ({ op: 'replace', path: '/spec/rules/0/backendRefs/0/name', value });
      await patch('httproute frontend -n shop', backend('cartservice'));
      const { diagnostics } = await verdict();
      await patch('httproute frontend -n shop', backend('frontend'));
      expect(diagnostics.map(({ message }) => message.split('\n').slice(1))).toEqual([
        ['  spec.rules[0].backendRefs[0].name: "frontend" in the tree, "cartservice" in the cluster'],
      ]);
    });

    test('shows an edit and a deletion, each with its own flows', async () => {
      const rule = { fromEntities: ['world'], toPorts: [{ ports: [{ port: '6379', protocol: 'TCP' }] }] };
      await patch('cnp app-redis-cart -n shop', { op: 'add', path: '/spec/ingress/0', value: rule });
      await run('delete cnp app-paymentservice -n shop');
      const { diagnostics } = await verdict();
      expect(diagnostics.map(({ message }) => message.split('\n')[0])).toEqual([
        'CiliumNetworkPolicy toulouse/shop/app-paymentservice is in the tree and missing from the cluster.',
        'CiliumNetworkPolicy toulouse/shop/app-redis-cart is changed in the cluster.',
      ]);
      const [missing, changed] = diagnostics;
      expect(brief(missing.closed)).toContain(
        'bordeaux/shop/checkoutservice -> toulouse/shop/paymentservice TCP/50051',
      );
      expect([brief(changed.opened), changed.closed]).toEqual([
        ['entity:world -> toulouse/shop/redis-cart TCP/6379'],
        [],
      ]);
    });
  });

  describe('a cluster with plain NetworkPolicies', () => {
    const repository = folderWith(treeOf('dist', ...chartFleet()));
    beforeAll(() => apply(repository, join(repository, 'dist/paris')));

    test('is silent after a clean apply', async () => {
      expect(await verdict()).toMatchObject({ status: 0, diagnostics: [], notInDump: [] });
    });

    test('shows each change, and nothing else', async () => {
      const ingress = [{ from: [{ ipBlock: { cidr: '203.0.113.0/24' } }], ports: [{ port: 5432 }] }];
      await Promise.all([
        run('label --overwrite namespace data pod-security.kubernetes.io/enforce=baseline'),
        patch('netpol app-web -n shop', { op: 'replace', path: '/spec/egress/0/ports/0/port', value: 9001 }),
        run(
          'apply --validate=false -f -',
          policy('data/debug', { podSelector: { matchLabels: { 'app.kubernetes.io/name': 'db' } }, ingress }),
        ),
        run('label --overwrite pod agent-0 -n shop app=other'),
        patch('service web -n shop', { op: 'replace', path: '/spec/type', value: 'NodePort' }),
        run('scale deployment api -n shop --replicas=5'),
        run('rollout restart deployment api -n shop'),
      ]);
      const { status, diagnostics } = await verdict();
      expect([status, diagnostics.map(({ code, opened, closed }) => [code, brief(opened), brief(closed)])]).toEqual([
        1,
        [
          ['changed-pod-security', [], []],
          ['changed-policy', [], ['paris/shop/web -> paris/shop/api TCP/9000']],
          ['extra-policy', ['cidr:203.0.113.0/24 -> paris/data/db TCP/5432'], []],
          ['app-pods-mismatch', [], []],
          ['changed-object', [], []],
        ],
      ]);
    });

    test('fails once every policy is deleted, even on the empty List that kubectl then prints', async () => {
      await run('delete netpol --all-namespaces --all');
      expect(await verdict(() => 'get netpol -A -o yaml')).toMatchObject({
        status: 1,
        codes: expect.arrayContaining(['policies-not-in-dump']),
      });
    });
  });
});
