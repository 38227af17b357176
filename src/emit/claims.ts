import { readQuantity } from '../model/schema/quantity.js';
import { flatMapped, getOrAdd } from '../util/collections.js';
import { listAt, valueAt } from '../util/records.js';
import type { Entry } from './layer.js';
import { groupOf, isCore } from './objects.js';
import { podTemplateOf } from './pod-security/templates.js';

export const DEFAULT_CLASS_KEY = 'storageclass.kubernetes.io/is-default-class';

/** A PersistentVolumeClaim, or all those of one template of a StatefulSet or of an ephemeral volume. */
export interface VolumeClaim {
  readonly entry: Entry;
  readonly name: string;
  /** Undefined for the default class. */
  readonly storageClass: string | undefined;
  readonly accessModes: readonly unknown[];
  readonly isBlockDevice: boolean;
  /** Of all its volumes together. */
  readonly bytes: number;
}

export function isStorageClass({ object }: Entry): boolean {
  return object.kind === 'StorageClass' && groupOf(object) === 'storage.k8s.io';
}

export function defaultClassesIn(entries: readonly Entry[]): Entry[] {
  return entries.filter(
    (entry) => isStorageClass(entry) && valueAt(entry.object.metadata, 'annotations', DEFAULT_CLASS_KEY) === 'true',
  );
}

/** None for a claim that asks for no class, or names its volume: nothing is provisioned for it. */
function claimOf(entry: Entry, claim: unknown, count: number): VolumeClaim[] {
  const spec = valueAt(claim, 'spec');
  const storageClass = valueAt(spec, 'storageClassName');
  if (storageClass === '' || valueAt(spec, 'volumeName')) return [];
  return [
    {
      entry,
      name: String(valueAt(claim, 'metadata', 'name')),
      storageClass: typeof storageClass === 'string' ? storageClass : undefined,
      accessModes: listAt(spec, 'accessModes'),
      isBlockDevice: valueAt(spec, 'volumeMode') === 'Block',
      bytes: count * (readQuantity(valueAt(spec, 'resources', 'requests', 'storage')) ?? 0),
    },
  ];
}

const claimsOf = new WeakMap<readonly Entry[], readonly VolumeClaim[]>();

/** The claims of a cluster, whoever wrote them. Those that a chart makes are out of sight. */
export function claimsIn(entries: readonly Entry[]): readonly VolumeClaim[] {
  return getOrAdd(claimsOf, entries, () => flatMapped(entries, claimsBy));
}

function claimsBy(entry: Entry): VolumeClaim[] {
  const { object } = entry;
  if (isCore(object, 'PersistentVolumeClaim')) return claimOf(entry, object, 1);
  const pod = podTemplateOf(object);
  if (!pod && object.kind !== 'StatefulSet') return [];
  const replicas = valueAt(object.spec, 'replicas');
  const count = typeof replicas === 'number' ? replicas : 1;
  const ephemeral = listAt(pod?.spec, 'volumes').flatMap((volume) => {
    const spec = valueAt(volume, 'ephemeral', 'volumeClaimTemplate', 'spec');
    return spec ? [{ metadata: { name: valueAt(volume, 'name') }, spec }] : [];
  });
  const isStateful = groupOf(object) === 'apps' && object.kind === 'StatefulSet';
  const templates = [...ephemeral, ...(isStateful ? listAt(object.spec, 'volumeClaimTemplates') : [])];
  return templates.flatMap((template) => claimOf(entry, template, count));
}
