import { sortedEntries } from '../../util/collections.js';
import { isPlainRecord } from '../../util/records.js';
import type { ClusterManifests, Manifest } from '../input/types.js';
import { textAt } from '../labels.js';
import { pathOf } from '../notices.js';

/** One form for all the ways to write a value: keys sorted, scalars as text, and whatever is empty left out. */
export function canonical(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value.map(canonical) : undefined;
  if (!isPlainRecord(value)) return textAt(value);
  const entries = sortedEntries(value)
    .map(([key, item]) => [key, canonical(item)] as const)
    .filter(([, item]) => item !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function shown(value: unknown): string {
  if (value === undefined || value === null) return 'unset';
  const text = typeof value === 'string' && /^[!-~]+$/.test(value) ? value : JSON.stringify(value);
  return text.length > 120 ? `${text.slice(0, 120)}…` : text;
}

export function arrow(before: unknown, after: unknown): string {
  return `${shown(before)} → ${shown(after)}`;
}

/** Plain manifests are one cluster without a name. */
export function clusterCalled({ name }: ClusterManifests): string {
  return name ?? 'the cluster';
}

export function subjectOf({ kind, namespace, name }: Manifest): string {
  return pathOf(namespace, kind.toLowerCase(), name);
}
