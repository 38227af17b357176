import { BORROWED, REMOVED } from '../../tree/facts.js';
import type { ClusterManifests } from './types.js';

/** False for a cluster that has left the source, although its folder stays. */
export function isDeclared(cluster: ClusterManifests | undefined): boolean {
  return cluster !== undefined && !cluster.facts.has(REMOVED);
}

/** The namespaces that someone else creates, so that no Namespace object shows them. */
export function borrowedNamespaces({ facts }: ClusterManifests): string[] {
  const keys = [...facts.keys()].filter((key) => key.startsWith(BORROWED) && key !== BORROWED);
  return keys.map((key) => key.slice(BORROWED.length));
}
