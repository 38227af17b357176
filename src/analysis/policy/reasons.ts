import { getOrAdd } from '../../util/collections.js';
import { textAt } from '../labels.js';
import { DIRECTIONS, type Policy, type PolicyRule } from './types.js';

/** An entry is a line such as "to east/shop/db on TCP/5432: Orders", and any indented lines below it. */
const ENTRY = /^(from|to) .*? on (?:all ports|[A-Z]+\/[-\d, /A-Z]+)(?: \(some requests\))?: (.*(?:\n {2}.*)*)/gm;

const NOTED = new WeakMap<Policy, ReadonlyMap<PolicyRule, string | undefined>>();

function notedOn({ manifest, rules }: Policy): Map<PolicyRule, string | undefined> {
  const text = textAt(manifest.body, 'metadata', 'annotations', 'sitewright.dev/reasons') ?? '';
  const entries = [...text.matchAll(ENTRY)];
  return new Map(
    DIRECTIONS.flatMap((direction) => {
      const own = rules.filter((rule) => rule.direction === direction);
      const reasons = entries.filter(([, side]) => (side === 'from') === (direction === 'ingress'));
      // After a rule was added or removed by hand, nothing says which reason is whose.
      if (reasons.length !== own.length) return [];
      return own.map((rule, index) => [rule, reasons[index]?.[2]?.replaceAll('\n  ', '\n')] as const);
    }),
  );
}

/** What the compiler noted for a rule, or else the policy's description. Reasons are for people, and never decide anything. */
export function reasonFor(policy: Policy, rule: PolicyRule): string | undefined {
  return getOrAdd(NOTED, policy, () => notedOn(policy)).get(rule) ?? policy.description;
}
