import { beforeAll, expect, test } from '@jest/globals';
import type { CapacityReport } from '../../src/capacity/report.js';
import { copyOfEstate, LONG } from './support.js';

let report: CapacityReport;

beforeAll(() => {
  const { status, stdout, stderr } = copyOfEstate().run('plan', 'capacity', '--format', 'json');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  report = JSON.parse(stdout);
}, LONG);

test('the eight permanent clusters have 16 control planes and 627 workers, 525 of them in production', () => {
  expect(report.totals).toMatchObject({
    permanent: { clusters: 8, controlPlanes: 16, workers: 627 },
    production: { clusters: 4, controlPlanes: 12, workers: 525 },
    nonProduction: { clusters: 4, controlPlanes: 4, workers: 102 },
    sandbox: { clusters: 1, nodes: 1 },
  });
});

test('each group has a cluster of each class, with its own numbers of control planes and workers', () => {
  const rows = report.clusters.map(({ name, class: className, nodes }) => {
    const { dedicatedControlPlanes, schedulableControlPlanes, workers } = nodes!;
    return [name, className, dedicatedControlPlanes.count + schedulableControlPlanes.count, workers.count];
  });
  expect(rows).toEqual([
    ['a-nonprod', 'non-production', 1, 30],
    ['a-prod', 'production', 3, 150],
    ['b-nonprod', 'non-production', 1, 15],
    ['b-prod', 'production', 3, 85],
    ['c-nonprod', 'non-production', 1, 7],
    ['c-prod', 'production', 3, 60],
    ['d-nonprod', 'non-production', 1, 50],
    ['d-prod', 'production', 3, 230],
    ['sandbox', 'sandbox', 1, 0],
  ]);
});
