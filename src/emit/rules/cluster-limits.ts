import type { Check, Finding } from '../../diagnostics/rule.js';
import { formatCount, quote } from '../../diagnostics/wording.js';
import { LIMITS, SPLIT_IT } from '../../plan/rules/limits.js';
import type { Cluster } from '../../plan/types.js';
import type { Population } from '../demand/population.js';
import { describeObject } from '../objects.js';

interface Populated {
  readonly cluster: Cluster;
  readonly population: Population;
}

const COUNTED =
  'They are counted from the finished objects, whoever wrote them, with every Job running. Those of charts are out of sight, and a DaemonSet counts once where the cluster has no `nodes`.';

function overLimit(what: keyof Population, { cluster, population }: Populated, fix: string): Finding[] {
  const { total, largest } = population[what];
  if (total <= LIMITS[what]) return [];
  const most = largest
    ? ` The ${describeObject(largest.workload.entry.object)} has the most, ${formatCount(largest.count)}.`
    : '';
  const message = `${quote(cluster.name)} would run ${formatCount(total)} ${what}, and Kubernetes is designed for ${formatCount(LIMITS[what])}.${most}`;
  return [{ at: cluster, prop: ['name'], message, hint: `${SPLIT_IT}, or ${fix}.` }];
}

const EXAMPLE_REPLICAS = `const lab = cluster({ name: 'lab', kubernetes: '1.34.3' })
app({ name: 'web', namespace: namespace({ name: 'blog', clusters: [lab] }), image, replicas: 160000 })`;

const EXAMPLE_SIDECARS = `const lab = cluster({ name: 'lab', kubernetes: '1.34.3' })
const containers = ['web', 'proxy', 'logs'].map((name) => ({ name, image }))
namespace({ name: 'blog', clusters: [lab], podSecurity: { enforce: 'baseline' }, constructs: (scope) =>
  new ApiObject(scope, 'web', { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' }, spec: {
    replicas: 120000, selector: { matchLabels: { app: 'web' } },
    template: { metadata: { labels: { app: 'web' } }, spec: { containers } } } }) })`;

const overPodLimit: Check<Populated> = {
  code: 'over-pod-limit',
  severity: 'error',
  waivable: true,
  why: `Kubernetes is designed for at most ${formatCount(LIMITS.pods)} pods in a cluster. ${COUNTED}`,
  example: { source: EXAMPLE_REPLICAS, fix: ['160000', '16000'] },
  check: (populated) => overLimit('pods', populated, 'run fewer, larger replicas'),
};

const overContainerLimit: Check<Populated> = {
  code: 'over-container-limit',
  severity: 'error',
  waivable: true,
  why: `Kubernetes is designed for at most ${formatCount(LIMITS.containers)} containers in a cluster. Sidecars count, and init containers that end do not. ${COUNTED}`,
  example: {
    source: EXAMPLE_SIDECARS,
    fix: ['120000', '12000'],
  },
  check: (populated) => overLimit('containers', populated, 'run fewer sidecars or replicas'),
};

export const clusterLimitChecks: readonly Check<Populated>[] = [overContainerLimit, overPodLimit];
