import { formatPorts, PROTOCOLS, unionOf, type PortSet } from '../net/ports.js';
import { groupBy, isDefined, sortedUnique } from '../util/collections.js';
import { listAt, valueAt } from '../util/records.js';
import { canonicalJson, omitting } from './spelling.js';

/** Some of what a rule opens. */
export interface Opening {
  /** As text where it is a port's name, or cannot be read. */
  readonly ports: PortSet | { readonly text: string };
  /** Such as HTTP rules, as JSON. Empty if there are none. */
  readonly limits: string;
}

function numberOf(value: unknown): number | undefined {
  return (typeof value === 'string' || typeof value === 'number') && /^\d{1,5}$/.test(`${value}`)
    ? Number(value)
    : undefined;
}

function portsIn(entry: unknown, unsaid: string): Opening['ports'][] {
  const [port, endPort, protocol = unsaid] = ['port', 'endPort', 'protocol'].map(
    (key) => valueAt(entry, key) ?? undefined,
  );
  const protocols = PROTOCOLS.filter((each) => each === protocol || protocol === 'ANY');
  const isKnown = protocols.length > 0 && Object.keys(omitting(entry, 'port', 'endPort', 'protocol')).length === 0;
  const first = numberOf(port ?? 0);
  const last = endPort === undefined ? first : numberOf(endPort);
  if (isKnown && first !== undefined && last !== undefined && first <= last) {
    return protocols.map((each) => [{ protocol: each, first: first || 1, last: last || 65535 }]);
  }
  const isNamed = isKnown && typeof port === 'string' && endPort === undefined;
  return isNamed ? protocols.map((each) => ({ text: `${each}/${port}` })) : [{ text: canonicalJson(entry) }];
}

function limitsIn(fields: Record<string, unknown>): string {
  return Object.keys(fields).length > 0 ? canonicalJson(fields, true) : '';
}

/** `others` are the fields of the rule that are neither peers nor ports. */
function openings(ports: readonly unknown[], unsaid: string, others: Record<string, unknown>): Opening[] {
  const limits = limitsIn(others);
  const sets = ports.length > 0 ? ports.flatMap((entry) => portsIn(entry, unsaid)) : ['all' as const];
  return sets.map((each) => ({ ports: each, limits }));
}

export function plainOpenings(rule: unknown, side: string): Opening[] {
  return openings(listAt(rule, 'ports'), 'TCP', omitting(rule, side, 'ports'));
}

export function ciliumOpenings(rule: unknown, peerKeys: readonly string[]): Opening[] {
  const [entries, others] = [listAt(rule, 'toPorts'), omitting(rule, 'toPorts', ...peerKeys)];
  if (entries.length === 0) return openings([], 'ANY', others);
  return entries.flatMap((entry) =>
    openings(listAt(entry, 'ports'), 'ANY', { ...others, ...omitting(entry, 'ports') }),
  );
}

/** The same text however the ports are split, ordered or repeated. */
export function describeOpenings(all: readonly Opening[]): string {
  const texts = [...groupBy(all, ({ limits }) => limits)].map(([limits, alike]) => {
    const numbered = unionOf(alike.flatMap(({ ports }) => (ports !== 'all' && 'text' in ports ? [] : [ports])));
    const others = alike.flatMap(({ ports }) => (ports !== 'all' && 'text' in ports ? [ports.text] : []));
    const ports = [numbered && formatPorts(numbered), ...sortedUnique(others)].filter(isDefined).join(', ');
    return limits === '' ? ports : `${ports} with ${limits}`;
  });
  return texts.sort().join(' and ');
}
