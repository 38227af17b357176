import { getOrAdd } from '../util/collections.js';
import { isPlainRecord, listAt, valueAt, type PlainRecord } from '../util/records.js';
import { CILIUM_CLUSTER } from './selectors.js';
import type { Circle, Member } from './types.js';

const LISTS = [
  ['ingress', 'fromEndpoints'],
  ['egress', 'toEndpoints'],
] as const;

const PLACED = /policy\.cluster|cidr/i;

function labelOf(ciliumName: string): string {
  return `"${CILIUM_CLUSTER}":${JSON.stringify(ciliumName)}`;
}

/** Undefined if a rule for another cluster is not there for each of the `others`. */
function rulesText(rules: readonly unknown[], peers: string, own: string, others: Set<string>): string | undefined {
  const texts: string[] = [];
  const abroad = new Map<string, Set<string>>();
  for (const rule of rules) {
    const text = JSON.stringify(rule);
    const place = valueAt(rule, peers, 0, 'matchLabels', CILIUM_CLUSTER);
    if (typeof place !== 'string' || !others.has(place) || text.includes(own)) {
      texts.push(text.replaceAll(own, 'here'));
    } else {
      // Only once, so that a second mention stays in the text and rules it out.
      getOrAdd(abroad, text.replace(labelOf(place), 'abroad'), () => new Set<string>()).add(place);
    }
  }
  for (const [text, places] of abroad) {
    if (places.size < others.size) return undefined;
    texts.push(text);
  }
  return texts.sort().join();
}

/**
 * A policy as seen from its cluster, with `here` for that and `abroad` for all others of the circle alike. Policies
 * with the same text mean the same, whatever the order of their rules. Undefined where there is no such text.
 */
export function relativeTextOf(body: PlainRecord, member: Member, { members }: Circle): string | undefined {
  const own = labelOf(member.ciliumName);
  const names = new Set(members.map(({ ciliumName }) => ciliumName));
  // Where two clusters have one label, it does not tell which is meant.
  const others = names.size === members.length && names.delete(member.ciliumName) ? names : new Set<string>();
  const spec = isPlainRecord(body.spec) ? { ...body.spec } : undefined;
  const parts: string[] = [];
  for (const [list, peers] of LISTS) {
    const rules = listAt(spec, list);
    const text = rulesText(rules, peers, own, others);
    if (text === undefined) return undefined;
    parts.push(text);
    if (spec && rules.length > 0) spec[list] = undefined;
  }
  parts.push(JSON.stringify({ ...body, spec: spec ?? body.spec }).replaceAll(own, 'here'));
  const text = parts.join('\n');
  return PLACED.test(text) ? undefined : text;
}
