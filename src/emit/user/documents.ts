import { isPlainRecord, valueAt } from '../../util/records.js';

/** kustomize unpacks `List`, and typed lists such as `ConfigMapList`. */
function itemsOf(value: unknown): unknown {
  const kind = valueAt(value, 'kind');
  return typeof kind === 'string' && kind.endsWith('List') ? valueAt(value, 'items') : undefined;
}

/** What keeps `value` from being a Kubernetes object, to follow "It …". */
export function whyNotAnObject(value: unknown): string | undefined {
  if (!isPlainRecord(value)) return 'is not a mapping';
  if (!Array.isArray(itemsOf(value) ?? [])) return 'has a kind that ends in List, but items that are not a list';
  for (const path of [['apiVersion'], ['kind'], ['metadata', 'name']]) {
    const text = valueAt(value, ...path);
    if (text === undefined || text === null || text === '') return `has no ${path.join('.')}`;
    if (typeof text !== 'string') return `has a ${path.join('.')} that is not text`;
    if (text.startsWith('ENC[')) return `has its ${path.join('.')} encrypted`;
  }
  for (const map of ['labels', 'annotations']) {
    if (!isPlainRecord(valueAt(value, 'metadata', map) ?? {})) return `has metadata.${map} that are not a mapping`;
  }
  const namespace = valueAt(value, 'metadata', 'namespace') ?? '';
  return typeof namespace === 'string' ? undefined : 'has a metadata.namespace that is not text';
}

export function unpacked(value: unknown): unknown[] {
  const items = itemsOf(value);
  return Array.isArray(items) ? items.flatMap(unpacked) : items === null ? [] : [value];
}

export function isEncrypted(object: unknown): boolean {
  return valueAt(object, 'sops', 'mac') !== undefined;
}
