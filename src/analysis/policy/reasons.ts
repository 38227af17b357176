import { textAt } from '../labels.js';
import { DIRECTIONS, type Policy } from './types.js';

/** An entry is a line such as "to east/shop/db on TCP/5432: Orders", and any indented lines below it. */
const ENTRY = /^(from|to) .*? on (?:all ports|[A-Z]+\/[-\d, /A-Z]+)(?: \(some requests\))?: (.*(?:\n {2}.*)*)/gm;

/** Gives each rule the reason that the compiler noted for it. They are for people, and never decide anything. */
export function withReasons(policy: Policy): Policy {
  const text = textAt(policy.manifest.body, 'metadata', 'annotations', 'sitewright.dev/reasons');
  if (text === undefined) return policy;
  const entries = [...text.matchAll(ENTRY)];
  const rules = DIRECTIONS.flatMap((direction) => {
    const own = policy.rules.filter((rule) => rule.direction === direction);
    const reasons = entries.filter(([, side]) => (side === 'from') === (direction === 'ingress'));
    // After a rule was added or removed by hand, nothing says which reason is whose.
    if (reasons.length !== own.length) return own;
    return own.map((rule, index) => ({ ...rule, reason: reasons[index]?.[2]?.replaceAll('\n  ', '\n') }));
  });
  return { ...policy, rules };
}
