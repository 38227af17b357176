import { isPlainRecord, mapValues, valueAt } from '../../../src/util/records.js';
import type { KubeObject } from './kustomize.js';

const CIPHERTEXT = /^ENC\[AES256_GCM,.*,type:(\w+)\]$/;

/** Valid JSON, because the API server parses the content of a registry Secret. */
const TEXT = '{}';
const OTHER_TYPES: Readonly<Record<string, unknown>> = { bool: false, float: 1, int: 1 };

export function isEncrypted(object: KubeObject): boolean {
  return valueAt(object, 'sops', 'mac') !== undefined;
}

/** The shape that decryption would give: no `sops` block, and a stand-in of the right type for each ciphertext. */
export function asIfDecrypted(object: KubeObject): object {
  const fields = Object.fromEntries(Object.entries(object).filter(([key]) => key !== 'sops'));
  return mapValues(fields, (value, key) =>
    standIn(value, object.kind === 'Secret' && key === 'data' ? btoa(TEXT) : TEXT),
  );
}

function standIn(value: unknown, text: string): unknown {
  if (Array.isArray(value)) return value.map((item) => standIn(item, text));
  if (isPlainRecord(value)) return mapValues(value, (child) => standIn(child, text));
  const type = typeof value === 'string' ? CIPHERTEXT.exec(value)?.[1] : undefined;
  return type === undefined ? value : (OTHER_TYPES[type] ?? text);
}
