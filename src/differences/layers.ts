import { sortedBy, sortedUnique } from '../util/collections.js';
import { valueAt } from '../util/records.js';
import { isFluxKustomization } from './meaning.js';
import type { Item } from './types.js';

/** Stands for a namespace's name where the policies of whole clusters are compared. */
export const CLUSTER_WIDE = '*';

/** Those of Cilium, Kubernetes, Antrea and Calico. They govern the pods of every namespace. */
export function isClusterWidePolicy({ kind }: Item): boolean {
  return /^(?:CiliumClusterwide|Admin|BaselineAdmin|Cluster|Global)NetworkPolicy$/.test(kind);
}

/** The namespace whose layer this Flux Kustomization applies, if it is one of those. */
export function namespaceAppliedBy(item: Item): string | undefined {
  return isFluxKustomization(item) && item.name.startsWith('ns-') ? item.name.slice('ns-'.length) : undefined;
}

/** As written, since the compiler and the reader assume different things of an object that names none. */
function targetsOf({ group, kind, name, body }: Item): unknown[] {
  if (group === '' && kind === 'Namespace') return [name];
  const isFlux = group.endsWith('.toolkit.fluxcd.io');
  return [valueAt(body, 'metadata', 'namespace'), isFlux ? valueAt(body, 'spec', 'targetNamespace') : undefined];
}

/**
 * What an object of a generated tree is compared under: the shared namespace that it targets, wherever its file is, or
 * else `home`, the namespace whose layer it is in or applies. `shared` are those that its cluster shares with another.
 */
export function comparedUnder(item: Item, home: string | undefined, shared: ReadonlySet<string>): string | undefined {
  if (shared.size > 0 && isClusterWidePolicy(item)) return CLUSTER_WIDE;
  if (home !== undefined && namespaceAppliedBy(item) === home) return home;
  return targetsOf(item).find((name): name is string => typeof name === 'string' && shared.has(name)) ?? home;
}

/** `hosts` has, by name, the clusters of each namespace of that name. */
export function sharedBy(cluster: string, hosts: ReadonlyMap<string, readonly (readonly string[])[]>): Set<string> {
  const own = [...hosts].filter(([, groups]) => groups.some((names) => names.length > 1 && names.includes(cluster)));
  return new Set(own.map(([name]) => name));
}

/** Joins the groups that have a cluster in common: what is alike within each is alike in all of them. Sorted. */
export function joined(groups: readonly (readonly string[])[]): string[][] {
  let result: Set<string>[] = [];
  for (const group of groups.filter(({ length }) => length > 1)) {
    const touched = result.filter((each) => group.some((name) => each.has(name)));
    const union = new Set([...group, ...touched.flatMap((each) => [...each])]);
    result = [...result.filter((each) => !touched.includes(each)), union];
  }
  return sortedBy(result.map(sortedUnique), ([first = '']) => first);
}
