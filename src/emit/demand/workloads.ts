import { groupBy } from '../../util/collections.js';
import { valueAt } from '../../util/records.js';
import type { Entry } from '../layer.js';
import { groupOf, isCore, type KubeObject } from '../objects.js';
import { podTemplateOf, WORKLOAD_KINDS, type PodTemplate } from '../pod-security/templates.js';
import type { Amounts } from './amounts.js';
import { requestsOf } from './requests.js';

/** A `daemon` has its pods on every node that it may run on, and a `job` only for a while. */
export type WorkloadType = 'steady' | 'daemon' | 'job';

/** An object that makes pods. */
export interface Workload {
  readonly entry: Entry;
  readonly template: PodTemplate;
  readonly type: WorkloadType;
  /** How many run at once. For a DaemonSet, on each node. */
  readonly count: number;
  readonly each: Amounts;
}

function countAt(value: unknown, field: string): number | undefined {
  const count = valueAt(value, field);
  return typeof count === 'number' && Number.isSafeInteger(count) && count >= 0 ? count : undefined;
}

function podsOfJob(spec: unknown): number {
  if (valueAt(spec, 'suspend') === true) return 0;
  return Math.min(countAt(spec, 'parallelism') ?? 1, countAt(spec, 'completions') ?? Infinity);
}

function scaledId(namespace: unknown, kind: unknown, name: unknown): string {
  return JSON.stringify([namespace, kind, name]);
}

/** The `minReplicas` of each workload that a HorizontalPodAutoscaler scales. */
function floorsIn(objects: readonly KubeObject[]): Map<string, number> {
  return new Map(
    objects
      .filter((object) => object.kind === 'HorizontalPodAutoscaler' && groupOf(object) === 'autoscaling')
      .map(({ metadata, spec }) => {
        const [kind, name] = ['kind', 'name'].map((field) => valueAt(spec, 'scaleTargetRef', field));
        return [scaledId(metadata.namespace, kind, name), countAt(spec, 'minReplicas') ?? 1];
      }),
  );
}

function runningOf(
  { kind, metadata, spec }: KubeObject,
  floors: ReadonlyMap<string, number>,
): Pick<Workload, 'type' | 'count'> {
  if (kind === 'DaemonSet') return { type: 'daemon', count: 1 };
  if (kind === 'Job') return { type: 'job', count: podsOfJob(spec) };
  if (kind === 'CronJob') {
    const count = valueAt(spec, 'suspend') === true ? 0 : podsOfJob(valueAt(spec, 'jobTemplate', 'spec'));
    return { type: 'job', count };
  }
  const replicas = countAt(spec, 'replicas') ?? 1;
  // An autoscaler leaves alone what was scaled to zero.
  const floor =
    replicas > 0 && floors.size > 0 ? floors.get(scaledId(metadata.namespace, kind, metadata.name)) : undefined;
  return { type: 'steady', count: Math.max(replicas, floor ?? 0) };
}

/** Those that run at least one pod, whoever wrote them. */
export function workloadsAmong(entries: readonly Entry[]): Workload[] {
  const objects = entries
    .map(({ object }) => object)
    .filter(({ kind }) => kind === 'LimitRange' || kind === 'HorizontalPodAutoscaler');
  const floors = floorsIn(objects);
  const limitRanges = groupBy(
    objects.filter((object) => isCore(object, 'LimitRange')),
    ({ metadata }) => metadata.namespace,
  );
  const workloads: Workload[] = [];
  for (const entry of entries) {
    const template = WORKLOAD_KINDS.has(entry.object.kind) ? podTemplateOf(entry.object) : undefined;
    if (!template) continue;
    const { type, count } = runningOf(entry.object, floors);
    const each = requestsOf(template.spec, limitRanges.get(entry.object.metadata.namespace));
    if (count > 0) workloads.push({ entry, template, each, type, count });
  }
  return workloads;
}
