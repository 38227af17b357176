import { isDeepStrictEqual } from 'node:util';
import { mapValues, valueAt } from '../util/records.js';
import { handlesIn } from './handle.js';
import { isOptionBag } from './schema/builders.js';

/** Lays `over` on `base`. Records merge key by key, down to `depth` levels; anything else is replaced. */
export function merge(base: unknown, over: unknown, depth: number = Infinity): unknown {
  if (over === undefined) return base;
  if (depth === 0 || !isOptionBag(base) || !isOptionBag(over)) return over;
  return { ...base, ...mapValues(over, (value, key) => merge(valueAt(base, key), value, depth - 1)) };
}

/** The paths at which merging `a` and `b` would depend on their order. */
export function clashes(a: unknown, b: unknown, depth: number = Infinity): string[][] {
  if (a === undefined || b === undefined || a === b) return [];
  if (depth > 0 && isOptionBag(a) && isOptionBag(b)) {
    return Object.keys(a).flatMap((key) => clashes(a[key], valueAt(b, key), depth - 1).map((path) => [key, ...path]));
  }
  // What a handle records is hidden from a deep comparison, so any two addresses would look equal.
  return handlesIn(a).length === 0 && isDeepStrictEqual(a, b) ? [] : [[]];
}
