import type { Construct } from 'constructs';
import { formatPorts } from '../../net/ports.js';
import { nameOfEnd } from '../../plan/ends.js';
import { DIRECTIONS, type Direction, type Policy, type PolicyRule } from '../../plan/types.js';
import type { PolicyDialect } from '../system.js';

const REASONS = 'sitewright.dev/reasons';

/** The API server allows 256 KiB of annotations. Half leaves room for the rule that tips a policy over. */
const MOST_BYTES_OF_REASONS = 128 * 1024;

/** Characters that would hide in a review, or that kustomize cannot carry. */
const UNSEEN = /(?![\n\t])[\p{Control}\u202A-\u202E\u2066-\u2069\u2028\u2029\uFFFE\uFFFF]/gu;

const SHORT_LINE = /^[ -~]{0,1000}$/;

/** One line, or several of which the later ones are indented, so that a reason cannot pose as another rule's. */
function reasonOf(direction: Direction, { peer, standsFor, ports, http, reasons }: PolicyRule): string {
  const written = peer.type === 'resolver' ? 'the resolver' : nameOfEnd(peer);
  const name = standsFor ? `${nameOfEnd(standsFor)} as ${written}` : written;
  const rule = `${direction === 'egress' ? 'to' : 'from'} ${name} on ${formatPorts(ports)}${http ? ' (some requests)' : ''}`;
  return `${rule}: ${shownReasons(reasons)}\n`;
}

function shownReasons(reasons: readonly string[]): string {
  const [first = ''] = reasons;
  if (reasons.length === 1 && SHORT_LINE.test(first)) return first.trim();
  const text = reasons
    .map((reason) => reason.trim().replaceAll('\r\n', '\n'))
    .join('\n')
    .replace(UNSEEN, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const shown = text.length > 16_000 ? `${[...text].slice(0, 8000).join('')}…` : text;
  return shown.replaceAll('\n', '\n  ');
}

interface Part {
  readonly rules: Partial<Record<Direction, PolicyRule[]>>;
  readonly reasons: string[];
  bytes: number;
}

/** Nearly always one part. Allow rules add up, so a policy means the same when it is split. */
function partsOf(policy: Policy): Part[] {
  const isolated = DIRECTIONS.filter((direction) => policy.rules[direction]);
  let part: Part = { rules: {}, reasons: [], bytes: 0 };
  for (const direction of isolated) part.rules[direction] = [];
  const parts = [part];
  for (const direction of isolated) {
    for (const rule of policy.rules[direction] ?? []) {
      if (part.bytes > MOST_BYTES_OF_REASONS) parts.push((part = { rules: {}, reasons: [], bytes: 0 }));
      const reason = reasonOf(direction, rule);
      (part.rules[direction] ??= []).push(rule);
      part.reasons.push(reason);
      part.bytes += Buffer.byteLength(reason);
    }
  }
  return parts;
}

/** Writes policies with an annotation that gives each rule's reason, in the order of the rules. */
export function writePolicies(scope: Construct, policies: readonly Policy[], dialect: PolicyDialect): void {
  for (const policy of policies) {
    for (const [index, { rules, reasons }] of partsOf(policy).entries()) {
      const name = index === 0 ? policy.name : `${policy.name}.${index + 1}`;
      const annotations = reasons.length === 0 ? undefined : { [REASONS]: reasons.join('') };
      dialect.write(scope, { ...policy, rules }, { name, namespace: policy.namespace, annotations });
    }
  }
}
