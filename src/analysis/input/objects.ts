import type { PropPath } from '../../diagnostics/rule.js';
import { isPlainRecord, valueAt, type PlainRecord } from '../../util/records.js';
import { textAt } from '../labels.js';
import { bearsOnFlows, isClusterScoped } from './kinds.js';
import type { Manifest } from './types.js';

export type Identity = Pick<Manifest, 'group' | 'kind' | 'name' | 'namespace'>;

/** A map that may be an object, and the way to it from the top of its document. */
export interface Candidate {
  readonly body: PlainRecord;
  readonly at: PropPath;
}

/** The API server leaves `kind` and `apiVersion` off the items of a typed list. */
function inheriting(item: unknown, list: PlainRecord, kind: string): unknown {
  if (kind === 'List' || !isPlainRecord(item) || (item.kind && item.apiVersion)) return item;
  return { ...item, apiVersion: item.apiVersion || list.apiVersion, kind: item.kind || kind.slice(0, -'List'.length) };
}

/** The maps of a document, with lists of every sort unpacked. */
export function candidatesIn(value: unknown, at: PropPath = []): Candidate[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => candidatesIn(item, [...at, index]));
  if (!isPlainRecord(value)) return [];
  const { kind, items } = value;
  if (typeof kind !== 'string' || !kind.endsWith('List') || !Array.isArray(items)) return [{ body: value, at }];
  return items.flatMap((item, index) => candidatesIn(inheriting(item, value, kind), [...at, 'items', index]));
}

export function identityOf(body: PlainRecord): Identity | undefined {
  const { apiVersion, kind } = body;
  const name = textAt(body, 'metadata', 'name') || textAt(body, 'metadata', 'generateName');
  if (typeof apiVersion !== 'string' || typeof kind !== 'string' || !apiVersion || !kind || !name) return undefined;
  if (kind.startsWith('ENC[') || name.startsWith('ENC[')) return undefined;
  const group = apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
  const namespace = isClusterScoped(group, kind) ? undefined : textAt(body, 'metadata', 'namespace') || 'default';
  return { group, kind, name, namespace };
}

/** Keys are case-sensitive, so `Kind` is no `kind`. */
function miscasedKey(body: PlainRecord, key: string): string | undefined {
  return key in body ? undefined : Object.keys(body).find((each) => each.toLowerCase() === key.toLowerCase());
}

/** For a map without an identity that was surely meant as a policy or a workload: what it is, and what it lacks. */
export function whyIncomplete(body: PlainRecord): string | undefined {
  const miscased = miscasedKey(body, 'kind');
  const meant = miscased && textAt(body, miscased);
  // Other tools have a `Kind` of their own.
  if (meant && bearsOnFlows(meant) && (body.apiVersion ?? miscasedKey(body, 'apiVersion')))
    return `This ${meant} has "${miscased}" for "kind"`;
  const [kind, apiVersion] = [textAt(body, 'kind'), textAt(body, 'apiVersion')];
  if (kind?.startsWith('ENC[')) return 'An object has its kind encrypted';
  if (!kind) {
    const isKnown = /^(?:v1$|(?:apps|batch|cilium\.io|networking\.k8s\.io)\/)/.test(apiVersion ?? '');
    return isKnown && valueAt(body, 'metadata') ? 'An object has no kind' : undefined;
  }
  if (!bearsOnFlows(kind)) return undefined;
  return `This ${kind} has no ${apiVersion ? 'readable metadata.name' : 'apiVersion'}`;
}
