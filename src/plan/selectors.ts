import type { Labels } from '../model/common.js';
import { getOrAdd } from '../util/collections.js';
import { valueAt } from '../util/records.js';
import type { App } from './types.js';

export function hasAll(labels: Labels, wanted: Labels): boolean {
  return Object.entries(wanted).every(([key, value]) => valueAt(labels, key) === value);
}

/** Finds the apps whose selector matches a set of labels, without trying every app. */
export function selectorIndex<Each extends Pick<App, 'selector'>>(apps: readonly Each[]): (labels: Labels) => Each[] {
  const pairsOf = (labels: Labels): string[] => Object.entries(labels).map(([key, value]) => `${key}=${value}`);
  const uses = new Map<string, number>();
  for (const pair of apps.flatMap(({ selector }) => pairsOf(selector))) uses.set(pair, (uses.get(pair) ?? 0) + 1);
  // A match has every pair of the selector, so filing each app under its rarest pair misses none.
  const filed = new Map<string, Each[]>();
  for (const app of apps) {
    const [rarest] = pairsOf(app.selector).sort((a, b) => (uses.get(a) ?? 0) - (uses.get(b) ?? 0));
    if (rarest !== undefined) getOrAdd(filed, rarest, () => []).push(app);
  }
  return (labels) =>
    pairsOf(labels)
      .flatMap((pair) => filed.get(pair) ?? [])
      .filter(({ selector }) => hasAll(labels, selector));
}
