import { digestOf } from './spelling.js';
import type { Branch, Field, Meaning } from './types.js';

// An object that one cluster has alone cannot be held against another, so the facts keep a seal of it: a digest that
// shows any edit, and three sums that tell which field it was. With k for the hash of a field's key and v for that of its
// value, they are Σv, Σkv and Σk²v. An edit of one field moves each by k times as much as the one before.

/** The largest prime below 2^26, so that products are exact. */
const PRIME = 67_108_859;

type Sums = readonly [plain: number, weighted: number, twiceWeighted: number];

/** FNV-1a. It only finds a field; the digest is what shows an edit. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0) % PRIME;
}

function sumsOf(fields: Iterable<Field>): Sums {
  let [plain, weighted, twice] = [0, 0, 0];
  for (const { key, text } of fields) {
    const [weight, value] = [hashOf(key), hashOf(`${text} ${key}`)];
    const once = (value * weight) % PRIME;
    [plain, weighted, twice] = [(plain + value) % PRIME, (weighted + once) % PRIME, (twice + once * weight) % PRIME];
  }
  return [plain, weighted, twice];
}

function minus(sums: Sums, less: readonly number[]): Sums {
  const at = (index: 0 | 1 | 2): number => (sums[index] + PRIME - (less[index] ?? 0)) % PRIME;
  return [at(0), at(1), at(2)];
}

/** Whether they are those of a single field, whatever its key. */
function areOfOneField([plain, weighted, twice]: Sums): boolean {
  return plain !== 0 && (weighted * weighted) % PRIME === (plain * twice) % PRIME;
}

export function sealOf({ fields }: Meaning): string {
  const lines = [...fields.values()].map(({ key, text }) => `${key} ${text}`);
  return [digestOf(lines.sort().join('\n')), ...sumsOf(fields.values()).map((sum) => sum.toString(36))].join('-');
}

function isBelow({ parent }: Branch, branch: Branch): boolean {
  return parent !== undefined && (parent === branch || isBelow(parent, branch));
}

/** A field that is `replaced` stands in place of one with another key, as a rule does once its peer is changed. */
export type Edit =
  | { readonly sort: 'changed' | 'added' | 'replaced'; readonly at: Branch }
  | { readonly sort: 'removed' | 'several'; readonly at?: undefined };

/** What was done to an object that does not have its seal any more. */
export function editIn({ fields, branches }: Meaning, seal: string): Edit {
  const [, ...sealed] = seal.split('-').map((part) => parseInt(part, 36));
  const all = [...fields.values()];
  const moved = minus(sumsOf(all), sealed);
  const addsUp = (part: readonly Field[]): boolean => sumsOf(part).join() === moved.join();
  if (areOfOneField(moved)) {
    const field = all.find(({ key }) => (moved[0] * hashOf(key)) % PRIME === moved[1]);
    return field ? { sort: addsUp([field]) ? 'added' : 'changed', at: field } : { sort: 'removed' };
  }
  const added = [...branches.values()].find((branch) => addsUp(all.filter((each) => isBelow(each, branch))));
  if (added) return { sort: 'added', at: added };
  const replacing = all.find((field) => areOfOneField(minus(sumsOf([field]), moved)));
  return replacing ? { sort: 'replaced', at: replacing } : { sort: 'several' };
}
