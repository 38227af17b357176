import { isPlainRecord, valueAt } from '../../util/records.js';

/** What keeps `value` from being a Kubernetes object, to follow "It …". */
export function whyNotAnObject(value: unknown): string | undefined {
  if (!isPlainRecord(value)) return 'is not a mapping';
  for (const path of [['apiVersion'], ['kind'], ['metadata', 'name']]) {
    const text = valueAt(value, ...path);
    if (text === undefined || text === null || text === '') return `has no ${path.join('.')}`;
    if (typeof text !== 'string') return `has a ${path.join('.')} that is not text`;
    if (text.startsWith('ENC[')) return `has its ${path.join('.')} encrypted`;
  }
  const namespace = valueAt(value, 'metadata', 'namespace') ?? '';
  return typeof namespace === 'string' ? undefined : 'has a metadata.namespace that is not text';
}

/** kustomize unpacks `List`, and typed lists such as `ConfigMapList`. */
export function unpacked(value: unknown): unknown[] {
  const kind = valueAt(value, 'kind');
  const items = valueAt(value, 'items');
  if (typeof kind !== 'string' || !kind.endsWith('List') || items === undefined) return [value];
  return Array.isArray(items) ? items.flatMap(unpacked) : items === null ? [] : [value];
}

export function isEncrypted(object: unknown): boolean {
  return valueAt(object, 'sops', 'mac') !== undefined;
}
