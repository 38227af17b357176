import { expect, test } from '@jest/globals';
import { app, fleet, namespace, type AppProps } from 'sitewright';
import type { Json } from '../support/compile.js';
import { image, plain } from '../support/fleet.js';
import { useApiServer } from './harness/api-server.js';
import { useScratchFolders } from './harness/files.js';
import { judgeCluster } from './harness/judge-cluster.js';
import { CLUSTER_JUDGES, describeWithJudges } from './harness/judges.js';
import { publishFleet } from './harness/published.js';

type Props = Omit<AppProps, 'name' | 'namespace'>;

describeWithJudges('a change to a live workload', CLUSTER_JUDGES, () => {
  const server = useApiServer();
  const scratch = useScratchFolders();
  const live = namespace({ name: 'live', clusters: [plain] });
  const volumes = { data: { mountPath: '/data', claim: { size: '1Gi' } } };

  async function problemsOf(name: string, props: Props): Promise<string[]> {
    const repository = scratch({});
    publishFleet(fleet({ name: 'test', include: [app({ name, namespace: live, image, ...props })] }), repository);
    return (await judgeCluster(repository, 'dist/plain', { server })).problems;
  }

  async function stored(group: string, resource: string, name: string): Promise<Json> {
    return (await server.get(`/apis/${group}/v1/namespaces/live/${resource}/${name}`)).body;
  }

  /** Applies the app over what the server has, and gives the workload's spec. */
  async function apply(name: string, props: Props): Promise<Json> {
    expect(await problemsOf(name, props)).toEqual([]);
    const { kind = 'Deployment' } = props;
    return (await stored(kind === 'CronJob' ? 'batch' : 'apps', `${kind.toLowerCase()}s`, name)).spec;
  }

  test('a claim turns RollingUpdate into Recreate, and its removal turns it back', async () => {
    const rolling = { type: 'RollingUpdate', rollingUpdate: { maxSurge: '25%', maxUnavailable: '25%' } };
    expect((await apply('store', {})).strategy).toEqual(rolling);
    expect((await apply('store', { volumes })).strategy).toEqual({ type: 'Recreate' });
    expect((await apply('store', {})).strategy).toEqual(rolling);
  });

  test.each(['Deployment', 'StatefulSet'] as const)('replicas of a %s come and go, and its pods stay', async (kind) => {
    const name = kind.toLowerCase();
    const { replicas, template } = await apply(name, { kind });
    expect(replicas).toBe(1);
    for (const replicas of [3, 0, undefined]) {
      const spec = await apply(name, { kind, replicas });
      expect([spec.replicas, spec.template]).toEqual([replicas ?? 1, template]);
    }
  });

  test('the disruption budget is stored whole', async () => {
    await apply('guarded', { replicas: 2 });
    expect((await stored('policy', 'poddisruptionbudgets', 'guarded')).spec).toEqual({
      maxUnavailable: 1,
      selector: { matchLabels: { 'app.kubernetes.io/name': 'guarded' } },
      unhealthyPodEvictionPolicy: 'AlwaysAllow',
    });
  });

  test.each(['Deployment', 'StatefulSet', 'DaemonSet', 'CronJob'] as const)(
    "a %s's labels, ports, probe, variables and volume sources all change",
    async (kind) => {
      const name = `changing-${kind.toLowerCase()}`;
      const fixed: Props = { kind, schedule: kind === 'CronJob' ? '@daily' : undefined };
      const claim = { data: { mountPath: '/data', claim: { size: '1Gi', accessMode: 'ReadWriteMany' } } } as const;
      const before: Props = {
        labels: { version: 'one' },
        ports: { http: 8080, dns: 'UDP/53' },
        probes: { readiness: { http: { port: 'http' } } },
        env: { MODE: 'plain' },
        volumes: { ...claim, config: { mountPath: '/config', emptyDir: {} } },
      };
      const after: Props = {
        labels: { version: 'two' },
        ports: { http: 9090, dns: 53, web: 8080 },
        probes: { readiness: { tcp: 'web' } },
        env: { MODE: { secret: 'mode', key: 'mode' } },
        volumes: { ...claim, config: { mountPath: '/config', files: { a: 'b' } } },
      };
      const first = await apply(name, { ...fixed, ...before });
      expect(await apply(name, { ...fixed, ...after })).not.toEqual(first);
      expect(await apply(name, { ...fixed, ...before })).toEqual(first);
    },
  );

  test("the server refuses a change to a StatefulSet's claims, so the checks above can fail", async () => {
    await apply('fixed', { kind: 'StatefulSet' });
    expect(await problemsOf('fixed', { kind: 'StatefulSet', volumes })).toEqual([
      expect.stringContaining('updates to statefulset spec'),
    ]);
  });
});
