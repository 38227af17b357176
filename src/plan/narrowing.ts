import type { Report, Rule } from '../diagnostics/rule.js';
import { listOf, quote } from '../diagnostics/wording.js';
import { nameBehind, type Handle } from '../model/handle.js';
import { isDefined } from '../util/collections.js';
import type { Spread } from './environments.js';
import type { Registry } from './registry.js';
import type { App, Cluster, Domain, Environment, Namespace, Place } from './types.js';

// Narrowing an app or a namespace to some of the clusters that it is in.

export const notInCluster: Rule = {
  code: 'not-in-cluster',
  severity: 'error',
  why: 'An app runs only where its namespace is, and an override, a pin or a dependency means something only where its subject is.',
  example: { source: `app({ name: 'web', namespace: shop, clusters: [plain], image })`, fix: ['plain', 'east'] },
};

export interface Names {
  readonly clusters: Registry<Cluster>;
  readonly environments: Registry<Environment>;
  readonly domains: Registry<Domain>;
  readonly namespaces: Registry<Namespace>;
  readonly apps: Registry<App>;
}

/** One copy of a namespace, or with `id` and `namespace` of an app. */
export interface Sited
  extends
    Pick<App, 'handle' | 'clusters' | 'incomplete'>,
    Partial<Pick<App, 'id' | 'namespace'>>,
    Partial<Pick<Namespace, 'name' | 'environment'>> {}

export function environmentOf({ namespace, environment }: Sited): Environment | undefined {
  return namespace ? namespace.environment : environment;
}

export function describe({ id, name }: Sited): string {
  return id === undefined ? `namespace ${quote(name)}` : `app ${quote(id)}`;
}

/** As it was declared, with no environment's suffix. */
function describeDeclared({ handle, namespace }: Sited): string {
  const name = nameBehind(handle);
  return namespace ? `app ${quote(`${nameBehind(namespace.handle)}/${name}`)}` : `namespace ${quote(name)}`;
}

export function spreadOf(copies: readonly Sited[]): Spread {
  return {
    subject: copies[0] ? describeDeclared(copies[0]) : '',
    known: copies.map(environmentOf).filter(isDefined),
    incomplete: copies.length === 0 || copies.some(({ incomplete }) => incomplete),
  };
}

export function reportNotIn(copies: readonly Sited[], cluster: Cluster, place: Place, report: Report): void {
  const [first, second] = copies;
  if (!first || copies.some(({ incomplete }) => incomplete)) return;
  const names = new Set(copies.flatMap(({ clusters }) => clusters.map(({ name }) => name)));
  report(notInCluster, {
    ...place,
    message: `The ${(second ? describeDeclared : describe)(first)} is not in the cluster ${quote(cluster.name)}.`,
    hint: `It is in: ${listOf([...names])}. Use one of those, or add the cluster to it.`,
  });
}

/** The clusters named by `refs`, each of which one of the copies must be in. */
export function narrow(
  copies: readonly Sited[],
  refs: readonly (Handle | string)[],
  place: Place,
  clusters: Registry<Cluster>,
  report: Report,
): { clusters: Cluster[]; incomplete: boolean } {
  const { found, incomplete } = clusters.findAll(refs, place);
  const outside = found.filter((cluster) => !copies.some((copy) => copy.clusters.includes(cluster)));
  for (const cluster of outside) reportNotIn(copies, cluster, place, report);
  return { clusters: found.filter((each) => !outside.includes(each)), incomplete: incomplete || outside.length > 0 };
}
