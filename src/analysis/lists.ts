/**
 * As `flatMap`, for what runs once for each rule or pod. V8's own is about ten times slower, and leaves a short list
 * with room for many more items. The list of a single item is given as it is.
 */
export function flatMapped<Item, Part>(
  items: readonly Item[],
  partsOf: (item: Item) => readonly Part[],
): readonly Part[] {
  if (items.length === 1) return partsOf(items[0] as Item);
  const parts: Part[] = [];
  for (const item of items) for (const part of partsOf(item)) parts.push(part);
  return parts.length > 0 ? parts.slice() : parts;
}

/** Makes the value when it is first asked for. */
export function lazily<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}
