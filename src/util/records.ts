export type PlainRecord = Readonly<Record<string, unknown>>;

/** True for object literals and parsed JSON, also those made in another realm, such as a Jest sandbox. */
export function isPlainRecord(value: unknown): value is PlainRecord {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Follows own keys only, so that a user's key such as `constructor` never finds something inherited. */
export function valueAt(value: unknown, ...path: readonly PropertyKey[]): unknown {
  let current = value;
  for (const key of path) {
    if (typeof current !== 'object' || current === null || !Object.hasOwn(current, key)) return undefined;
    current = (current as Record<PropertyKey, unknown>)[key];
  }
  return current;
}

export function mapValues<T, U>(
  record: Readonly<Record<string, T>>,
  map: (value: T, key: string) => U,
): Record<string, U> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));
}

/** Lays `over` on `base`. Records merge key by key down to `depth` levels; anything else is replaced. */
export function mergeRecords(base: unknown, over: unknown, depth: number = Infinity): unknown {
  if (over === undefined) return base;
  if (depth === 0 || !isPlainRecord(base) || !isPlainRecord(over)) return over;
  return { ...base, ...mapValues(over, (value, key) => mergeRecords(valueAt(base, key), value, depth - 1)) };
}

/** The path and value of everything that `mergeRecords` would replace whole. */
export function* leaves(value: unknown, depth: number = Infinity): Generator<[path: string[], value: unknown]> {
  if (value === undefined) return;
  if (depth === 0 || !isPlainRecord(value)) {
    yield [[], value];
    return;
  }
  for (const [key, child] of Object.entries(value)) {
    for (const [path, leaf] of leaves(child, depth - 1)) yield [[key, ...path], leaf];
  }
}
