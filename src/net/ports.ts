export const PROTOCOLS = ['SCTP', 'TCP', 'UDP'] as const;
export type Protocol = (typeof PROTOCOLS)[number];

export interface PortRange {
  readonly protocol: Protocol;
  readonly first: number;
  readonly last: number;
}

/** Never empty, because both policy dialects read an empty port list as every port. Ranges are sorted and merged. */
export type PortSet = 'all' | readonly [PortRange, ...PortRange[]];

export function singlePort(protocol: Protocol, port: number): PortSet {
  return [{ protocol, first: port, last: port }];
}

export function isPortNumber(value: unknown): value is number {
  return typeof value === 'number' && Number.isInteger(value) && value >= 1 && value <= 65535;
}

/** Reads `8080`, `'UDP/514'`, `'TCP/5000-5010'` or `'all'`. */
export function parsePort(value: unknown): PortSet | undefined {
  if (value === 'all') return 'all';
  if (isPortNumber(value)) return singlePort('TCP', value);
  const match = typeof value === 'string' ? /^(SCTP|TCP|UDP)\/([1-9]\d*)(?:-([1-9]\d*))?$/.exec(value) : null;
  if (!match) return undefined;
  const [first, last] = [Number(match[2]), Number(match[3] ?? match[2])];
  return isPortNumber(last) && first <= last ? [{ protocol: match[1] as Protocol, first, last }] : undefined;
}

/** Undefined when there are no sets to join. */
export function unionOf(sets: readonly PortSet[]): PortSet | undefined {
  if (sets.includes('all')) return 'all';
  // One range is in order by itself.
  if (sets.length === 1 && sets[0]?.length === 1) return sets[0];
  const ordered = sets
    .flatMap(rangesOf)
    .sort((a, b) => PROTOCOLS.indexOf(a.protocol) - PROTOCOLS.indexOf(b.protocol) || a.first - b.first);
  const merged: PortRange[] = [];
  for (const range of ordered) {
    const previous = merged.at(-1);
    if (previous?.protocol === range.protocol && range.first <= previous.last + 1) {
      merged[merged.length - 1] = { ...previous, last: Math.max(previous.last, range.last) };
    } else {
      merged.push(range);
    }
  }
  const [head, ...tail] = merged;
  return head && [head, ...tail];
}

export function rangesOf(set: PortSet): readonly PortRange[] {
  return set === 'all' ? PROTOCOLS.map((protocol) => ({ protocol, first: 1, last: 65535 })) : set;
}

export function intersects(a: PortSet, b: PortSet): boolean {
  return rangesOf(a).some((x) =>
    rangesOf(b).some((y) => x.protocol === y.protocol && x.first <= y.last && y.first <= x.last),
  );
}

/** Undefined when nothing is left. */
export function withoutPorts(set: PortSet, removed: PortSet): PortSet | undefined {
  const cut = (range: PortRange, hole: PortRange): PortRange[] =>
    range.protocol !== hole.protocol
      ? [range]
      : [
          { ...range, last: Math.min(range.last, hole.first - 1) },
          { ...range, first: Math.max(range.first, hole.last + 1) },
        ].filter(({ first, last }) => first <= last);
  const left = rangesOf(removed).reduce((kept, hole) => kept.flatMap((range) => cut(range, hole)), rangesOf(set));
  return unionOf(left.map((range) => [range]));
}

export function formatPorts(set: PortSet): string {
  if (set === 'all') return 'all ports';
  return set.map(({ protocol, first, last }) => `${protocol}/${first}${first === last ? '' : `-${last}`}`).join(', ');
}
