import { identityOf, type Diagnostic } from '../diagnostics/diagnostic.js';
import { sentenceList } from '../diagnostics/wording.js';
import { groupBy, sortedUnique } from '../util/collections.js';
import { isAmong } from './environments.js';
import { nameOf } from './registry.js';
import type { Environment, Namespace } from './types.js';

const NAME = /[a-z0-9][-a-z0-9]*/g;
const IN_CLUSTERS = /^In "[^"]+"((,| and) "[^"]+")*, /;

interface Found {
  readonly diagnostic: Diagnostic;
  /** Undefined unless it is about one environment. */
  readonly environment?: Environment;
  readonly identity: string;
}

function foundAs(diagnostic: Diagnostic, copies: ReadonlyMap<string, Namespace>): Found {
  const named = (diagnostic.message.match(NAME) ?? []).flatMap((word) => copies.get(word) ?? []);
  const environment = named[0]?.environment;
  if (!environment) return { diagnostic, identity: identityOf(diagnostic) };
  // A copy in another environment keeps its name, so that only findings about that same one count as repeats.
  const own = named.filter((copy) => copy.environment && isAmong(environment, [copy.environment]));
  const clusters = new Set(own.flatMap((copy) => copy.clusters.map(({ name }) => name)));
  const message = diagnostic.message.replace(IN_CLUSTERS, '').replace(NAME, (word) => {
    const copy = copies.get(word);
    return copy && own.includes(copy) ? nameOf(copy) : clusters.has(word) ? '' : word;
  });
  return { diagnostic, environment, identity: identityOf({ ...diagnostic, message }) };
}

/** One mistake in a domain is found in each environment. The first one's findings stay, and name the others. */
export function withoutRepeats(diagnostics: readonly Diagnostic[], namespaces: readonly Namespace[]): Diagnostic[] {
  const copies = new Map(namespaces.flatMap((each) => (each.environment ? [[each.name, each] as const] : [])));
  const groups = groupBy(
    diagnostics.map((diagnostic) => foundAs(diagnostic, copies)),
    ({ identity }) => identity,
  );
  return [...groups.values()].flatMap((group) => {
    const [{ environment: first }] = group;
    const others = group.flatMap(({ environment }) => (environment && environment !== first ? [environment.name] : []));
    const also = others.length > 0 ? ` The same holds in ${sentenceList(sortedUnique(others))}.` : '';
    return group
      .filter(({ environment }) => environment === first)
      .map(({ diagnostic }) => ({ ...diagnostic, message: diagnostic.message + also }));
  });
}
