import type { Report, Rule } from '../diagnostics/rule.js';
import { listOf, quote } from '../diagnostics/wording.js';
import type { Handle } from '../model/handle.js';
import type { Registry } from './registry.js';
import type { Environment, Place } from './types.js';

/** For the examples of rules. */
export const EXAMPLE_DOMAIN = `const dev = environment({ name: 'dev', class: 'non-production' })
const prod = environment({ name: 'prod', class: 'production' })
const sales = domain({ name: 'sales', owner: owner({ name: 'sales' }), environments: [dev.in(east), prod.in(east, west)] })
const cart = namespace({ name: 'cart', domain: sales })`;

export const notInEnvironment: Rule = {
  code: 'not-in-environment',
  severity: 'error',
  why: 'A flow stays inside its environment, so a caller needs its target in each of its own. An override or a pin means something only where its subject is.',
  example: {
    source: `${EXAMPLE_DOMAIN}
const mock = app({ name: 'mock-bank', namespace: cart, environments: [dev], image, ports: { http: 8080 } })
app({ name: 'web', namespace: cart, image, calls: [mock] })`,
    fix: ['calls: [mock]', 'overrides: [{ environments: [dev], calls: [mock] }]'],
  },
};

/** A declaration, with the environments that it is in. */
export interface Spread {
  /** Such as `app "cart/web"`. */
  readonly subject: string;
  readonly known: readonly Environment[];
  /** True when one may be missing through a reported mistake. */
  readonly incomplete?: boolean;
}

export function reportNotInEnvironment(spread: Spread, environment: Environment, place: Place, report: Report): void {
  const { subject, known, incomplete } = spread;
  if (incomplete) return;
  report(notInEnvironment, {
    ...place,
    message: `The ${subject} is not in the environment ${quote(environment.name)}.`,
    hint:
      known.length > 0
        ? `It is in: ${listOf(known.map(({ name }) => name))}. Use one of those, or add the environment to it.`
        : 'It is in no domain, and so in no environment. Name its clusters, or give its namespace a domain.',
  });
}

/** The environments that `refs` name, each of which the subject must be in. */
export function environmentsAmong(
  spread: Spread,
  refs: readonly (Handle | string)[],
  place: Place,
  { environments, report }: { readonly environments: Registry<Environment>; readonly report: Report },
): { found: Environment[]; incomplete: boolean } {
  const { found, incomplete } = environments.findAll(refs, place);
  const outside = found.filter((each) => !spread.known.includes(each));
  for (const environment of outside) reportNotInEnvironment(spread, environment, place, report);
  return { found: found.filter((each) => !outside.includes(each)), incomplete: incomplete || outside.length > 0 };
}

/** What is said of an environment holds for its feature branches too. */
export function isAmong(environment: Environment | undefined, named: readonly Environment[]): boolean {
  return named.some((each) => each === environment || each === environment?.base);
}

/**
 * Those of one declaration's copies that something in `environment` means by it: the copy in that environment, or else
 * in the one that a branch is based on. Where either side is in no environment, all of them.
 */
export function counterparts<Copy>(
  copies: readonly Copy[],
  environmentOf: (copy: Copy) => Environment | undefined,
  environment: Environment | undefined,
): readonly Copy[] {
  if (!environment) return copies;
  const found =
    copies.find((copy) => (environmentOf(copy) ?? environment) === environment) ??
    copies.find((copy) => environmentOf(copy) === environment.base);
  return found === undefined ? [] : [found];
}
