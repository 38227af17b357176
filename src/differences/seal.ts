import { digestOf } from './spelling.js';
import type { Branch, Field, Meaning } from './types.js';

// An object that one cluster has alone cannot be held against another, so the facts keep a seal of it: a digest that
// shows any edit, and two sums that tell which field it was. With k for the hash of a field's key and v for that of its
// value, they are Σv and Σkv. An edit of one field moves the second by k times as much as the first.

/** The largest prime below 2^26, so that products are exact. */
const PRIME = 67_108_859;

type Sums = readonly [plain: number, weighted: number];

/** FNV-1a. It only finds a field; the digest is what shows an edit. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0) % PRIME;
}

function sumsOf(fields: Iterable<Field>): Sums {
  let [plain, weighted] = [0, 0];
  for (const { key, text } of fields) {
    const value = hashOf(`${text} ${key}`);
    [plain, weighted] = [(plain + value) % PRIME, (weighted + value * hashOf(key)) % PRIME];
  }
  return [plain, weighted];
}

export function sealOf({ fields }: Meaning): string {
  const lines = [...fields.values()].map(({ key, text }) => `${key} ${text}`);
  return [digestOf(lines.sort().join('\n')), ...sumsOf(fields.values()).map((sum) => sum.toString(36))].join('-');
}

function isBelow({ parent }: Branch, branch: Branch): boolean {
  return parent !== undefined && (parent === branch || isBelow(parent, branch));
}

export interface Edit {
  readonly at: Branch;
  readonly isAdded: boolean;
}

/** The one field that was changed, or the one part that was added. Undefined after a removal, or several edits. */
export function editIn({ fields, branches }: Meaning, seal: string): Edit | undefined {
  const [, ...sealed] = seal.split('-').map((part) => parseInt(part, 36));
  const [plain = 0, weighted = 0] = sumsOf(fields.values()).map((sum, at) => (sum + PRIME - (sealed[at] ?? 0)) % PRIME);
  if (plain === 0) return undefined;
  const all = [...fields.values()];
  const addsUp = (part: readonly Field[]): boolean => sumsOf(part).join() === [plain, weighted].join();
  const field = all.find(({ key }) => (plain * hashOf(key)) % PRIME === weighted);
  if (field) return { at: field, isAdded: addsUp([field]) };
  const added = [...branches.values()].find((branch) => addsUp(all.filter((each) => isBelow(each, branch))));
  return added && { at: added, isAdded: true };
}
