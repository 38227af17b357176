import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { cluster, nodePool, owner } from 'sitewright';
import type { ClusterProps, NodePoolProps } from 'sitewright';
import { capacityOf } from '../../src/capacity/report.js';
import { capacityAsText } from '../../src/render/capacity/text.js';
import { runs } from '../properties/runs.js';
import { designOf, GIB, labWith, machines, planned, workload } from './support.js';

const pool = (name: string, count: number, props: Partial<NodePoolProps> = {}) =>
  nodePool({ name, count, cpu: 4, memory: '16Gi', ...props });
const CONTROL = { role: 'control-plane' } as const;

test('a pool gives the figures of as many listed nodes', () => {
  const group = fc.record({
    count: fc.integer({ min: 1, max: 6 }),
    cpu: fc.constantFrom(4, 16),
    memory: fc.constantFrom('16Gi', '64Gi'),
    labels: fc.constantFrom({ tier: 'big' }, { tier: 'small' }),
    kind: fc.constantFrom<Partial<NodePoolProps>>({}, CONTROL, { ...CONTROL, schedulable: true }),
  });
  const objects = [
    workload('Deployment', { replicas: 7 }),
    workload('DaemonSet'),
    workload('DaemonSet', {}, { nodeSelector: { tier: 'big' }, tolerations: [{ operator: 'Exists' }] }),
  ];
  const figuresOn = (nodes: ClusterProps['nodes']) => {
    const all = planned([labWith({ nodes, podCidr: '10.9.0.0/16', nodeCidr: '172.16.9.0/24' }, ...objects)]);
    const isOfPools = (key: string) => ['pools', 'node', 'inPool'].includes(key);
    const text = JSON.stringify([all.nodes, all.requests], (key, value) => (isOfPools(key) ? undefined : value));
    return [JSON.parse(text), all.addresses];
  };
  fc.assert(
    fc.property(fc.array(group, { minLength: 1, maxLength: 3 }), (groups) => {
      const pooled = groups.map(({ count, kind, ...size }, index) => pool(`p${index}`, count, { ...size, ...kind }));
      const listed = groups.flatMap(({ count, kind, ...size }) => Array(count).fill({ ...size, ...kind }));
      expect(figuresOn(pooled)).toEqual(figuresOn(machines(...listed)));
    }),
    runs(40),
  );
});

test('each pool has a row under its role, and the loss of a node is that of one machine', () => {
  const nodes = [pool('control', 3, CONTROL), pool('big', 10, { cpu: 16 }), ...machines({})];
  const { words, requests } = planned([labWith({ nodes }, workload('DaemonSet'))]);
  expect(words).toContain(
    [
      'Control planes, dedicated 3 12 vCPU 48 GiB 330',
      'Pool control 3 12 vCPU 48 GiB 330 4 vCPU and 16 GiB each',
      'Workers 11 164 vCPU 176 GiB 1,210',
      'Pool big 10 160 vCPU 160 GiB 1,100 16 vCPU and 16 GiB each',
    ].join('\n '),
  );
  expect(requests.headroom?.cpuCores.afterLoss).toEqual({
    node: 'big',
    inPool: true,
    schedulable: 148,
    requested: 10,
    free: 138,
  });
});

test('a DaemonSet that names a node has one pod in a pool', () => {
  const named = workload('DaemonSet', {}, { nodeSelector: { 'kubernetes.io/hostname': 'any' } });
  expect(planned([labWith({ nodes: [pool('workers', 50)] }, named)]).requests.total.pods).toBe(1);
});

test('pools fill the node ranges of a family in turn', () => {
  const nodes = [...machines({}), pool('workers', 20)];
  const { addresses } = planned([labWith({ nodes, nodeCidr: ['172.16.9.0/28', '172.16.11.0/24'] })]);
  expect(addresses.map(({ used, capacity }) => [used, capacity])).toEqual([
    [14, 14n],
    [7, 254n],
  ]);
});

const sized = (name: string, controlPlanes: number, workers: number, props: Partial<ClusterProps> = {}) =>
  cluster({
    name,
    kubernetes: '1.34.3',
    nodes: [pool('control', controlPlanes, CONTROL), pool('workers', workers)],
    ...props,
  });
const play = sized('play', 1, 2, { class: 'sandbox', owner: owner({ name: 'team' }), expires: '2099-01-01' });

test('the totals are by class, and those of the permanent clusters leave out the sandboxes', () => {
  const report = capacityOf(
    designOf([
      [150, 85, 60, 230].map((workers) => sized(`live${workers}`, 3, workers, { class: 'production' })),
      [30, 15, 7, 50].map((workers) => sized(`test${workers}`, 1, workers, { class: 'non-production' })),
      cluster({ name: 'managed', kubernetes: '1.34.3' }),
      play,
    ]),
  );
  expect(report.totals).toMatchObject({
    clusters: 10,
    workers: 629,
    permanent: { clusters: 9, workers: 627, controlPlanes: 16, cpuCores: 643 * 4, memoryBytes: 643 * 16 * GIB },
    production: { clusters: 4, workers: 525, controlPlanes: 12 },
    nonProduction: { clusters: 4, workers: 102, controlPlanes: 4 },
    unclassified: { clusters: 1, clustersWithoutNodes: 1, nodes: 0 },
    sandbox: { clusters: 1, nodes: 3 },
  });
  const text = capacityAsText(report).replace(/\s+/g, ' ');
  expect(text).toContain('8 permanent clusters: 643 nodes (16 control planes, 627 workers, 525 of them in production)');
  expect(text).toContain('Apart from that, 1 sandbox cluster: 3 nodes');
  expect(text).toContain('That leaves out 1 cluster whose nodes are not listed.');
});

test('a report of a sandbox alone has no permanent total', () => {
  const { words } = planned([play]);
  expect(words).toContain('Total of 1 sandbox cluster: 3 nodes');
  expect(words).not.toMatch(/permanent/i);
});
