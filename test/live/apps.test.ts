import { describe, expect, test } from '@jest/globals';
import { brief, policy, workload } from '../review/support.js';
import type { Json } from '../support/compile.js';
import { chartFleet } from './fleets.js';
import { clustersOf, pod, type PodOptions } from './support.js';

const bare = clustersOf(...chartFleet());
const CHART = { 'app.kubernetes.io/instance': 'cache', 'app.kubernetes.io/name': 'cache', 'pod-template-hash': '5d' };
const AGENT = pod('shop/agent-x', { app: 'agent' });

function cache(labels: object = {}, options: PodOptions = {}): Json {
  return pod('shop/cache-0', { ...CHART, role: 'cache', ...labels }, { ports: [6379, 9121], ...options });
}

const withPods = (...objects: object[]) => bare('paris').add(AGENT, ...objects);

test('pods that carry the selector, and more, match', async () => {
  const live = withPods(cache());
  expect((await live.verdict()).diagnostics).toEqual([]);
  expect((await live.text()).stderr).toContain('and the pods of 2 apps.');
});

describe('no pod carries the selector', () => {
  test("the chart's real labels are shown", async () => {
    const { status, diagnostics } = await withPods(cache({ role: 'master' })).verdict();
    expect([status, diagnostics]).toMatchObject([
      1,
      [{ code: 'app-pods-mismatch', file: 'dist/paris/namespaces/shop/cache.policy.yaml' }],
    ]);
    expect(diagnostics[0].message).toMatch(
      /role=cache, the selector of paris\/shop\/cache.*Pod cache-0 has .*,role=master\.$/,
    );
  });

  const replicaSet = { ...workload('shop/cache-5d', { labels: { role: 'cache' } }), kind: 'ReplicaSet' };
  test.each([
    ['a finished pod', cache({}, { phase: 'Succeeded' })],
    ['an evicted pod', cache({}, { phase: 'Failed' })],
    ['a terminating pod', cache({}, { metadata: { deletionTimestamp: '2030-01-01T00:00:00Z' } })],
    ['a pod in another namespace', cache({}, { metadata: { namespace: 'data' } })],
    ['an old ReplicaSet', replicaSet],
    [
      'a template that its running pods do not have yet',
      { ...replicaSet, kind: 'Deployment', status: { replicas: 1 } },
    ],
  ])('%s does not count', async (_, object) => {
    expect((await withPods(object).verdict()).codes).toEqual(['app-pods-mismatch']);
  });

  test('a workload that is scaled to nothing does', async () => {
    const idle = workload('shop/cache', { labels: { role: 'cache' }, ports: [6379, 9121] });
    expect((await withPods(idle).verdict()).diagnostics).toEqual([]);
  });

  test('a dump without pods is no verdict, unless a workload shows the labels', async () => {
    expect(await bare('paris').verdict()).toMatchObject({
      status: 0,
      diagnostics: [{ code: 'not-compared', message: expect.stringContaining('paris/shop/agent, paris/shop/cache') }],
    });
    const { diagnostics } = await bare('paris')
      .add(workload('shop/agent', { labels: { name: 'agent' } }))
      .verdict();
    expect(diagnostics[1].message).toContain('Deployment agent has name=agent');
  });
});

test("pods with another app's label get that app's flows", async () => {
  const { diagnostics } = await withPods(cache({ 'app.kubernetes.io/name': 'api' })).verdict();
  expect(diagnostics).toHaveLength(1);
  expect(diagnostics[0].message).toContain('also carry app.kubernetes.io/name=api');
  expect(brief(diagnostics[0].opened)).toEqual([
    'paris/shop/cache -> paris/data/db TCP/5432',
    'paris/shop/cache -> paris/shop/cache TCP/6379',
    'paris/shop/web -> paris/shop/cache TCP/9000',
  ]);
});

test("pods on their node's network are beyond the app's policies", async () => {
  const { diagnostics } = await withPods(cache({}, { spec: { hostNetwork: true } })).verdict();
  expect(diagnostics).toMatchObject([{ message: expect.stringContaining("node's network") }]);
});

test('other pods of the chart are a warning, and an error if rules select them', async () => {
  const verdict = await withPods(cache(), pod('shop/sentinel', CHART)).verdict();
  expect(verdict).toMatchObject({ status: 0, codes: ['unselected-pods'] });
  const { diagnostics } = await withPods(
    cache(),
    pod('shop/ui', { ...CHART, 'app.kubernetes.io/name': 'web' }),
  ).verdict();
  expect(diagnostics.map(({ opened }) => brief(opened))).toEqual([['paris/shop/ui -> paris/shop/api TCP/9000']]);
});

describe('ports', () => {
  test.each([
    ['another number', [6380, 9121], ['app-port-mismatch']],
    ['one that is not listed', [6379], ['unlisted-port']],
    ['more than are called', [6379, 9121, 26379], []],
    ['none listed', [], []],
  ])('%s', async (_, ports, codes) => {
    expect((await withPods(cache({}, { ports })).verdict()).codes).toEqual(codes);
  });

  test("the chart's Service shows a port that was taken for the pod's", async () => {
    const spec = { selector: { role: 'cache' }, ports: [{ port: 6379, targetPort: 7000 }, { port: 9121 }] };
    const service = { apiVersion: 'v1', kind: 'Service', metadata: { name: 'cache-master', namespace: 'shop' }, spec };
    expect((await withPods(cache({}, { ports: [] }), service).verdict()).diagnostics).toMatchObject([
      {
        severity: 'error',
        message: expect.stringContaining('TCP/6379 of'),
        hint: expect.stringContaining('6379 to 7000'),
      },
    ]);
  });
});

describe("a chart's own policy", () => {
  function shipped(spec: object): Json {
    const object: Json = policy('shop/cache', {
      podSelector: { matchLabels: { 'app.kubernetes.io/instance': 'cache' } },
      ...spec,
    });
    object.metadata.annotations = { 'meta.helm.sh/release-name': 'cache' };
    return object;
  }

  test('is held against the real pods, named ports included', async () => {
    const real = cache();
    real.spec.containers[0].ports[0].name = 'redis';
    const { diagnostics } = await withPods(real, shipped({ ingress: [{ ports: [{ port: 'redis' }] }] })).verdict();
    expect(diagnostics).toMatchObject([{ code: 'extra-policy', hint: expect.stringContaining("chart's values") }]);
    expect(brief(diagnostics[0].opened)).toContain('cidr:0.0.0.0/0 -> paris/shop/cache TCP/6379');
  });

  test('is passed over if it allows nothing more', async () => {
    expect((await withPods(cache(), shipped({})).verdict()).diagnostics).toEqual([]);
  });
});
