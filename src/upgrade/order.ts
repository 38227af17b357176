import { sortedBy } from '../util/collections.js';
import type { ClusterFacts, WaveName } from './types.js';

/** With node2 before node10. */
export function byName<T extends { readonly name: string }>(items: readonly T[]): T[] {
  return sortedBy(items, ({ name }) => `${name.replace(/\d+/g, (digits) => digits.padStart(20, '0'))} ${name}`);
}

/** The order in which clusters take each minor version. The plan is sound in any. */
export type ClusterOrder = (clusters: readonly ClusterFacts[]) => readonly ClusterFacts[];

/** A cluster with no class may matter to someone, so it is not the first to try, and production still learns from it. */
const WAVES: readonly WaveName[] = ['sandbox', 'non-production', 'unclassified', 'production'];

export function waveOf(cluster: ClusterFacts): WaveName {
  return cluster.class ?? 'unclassified';
}

export const clusterOrder: ClusterOrder = (clusters) =>
  WAVES.flatMap((wave) => byName(clusters.filter((cluster) => waveOf(cluster) === wave)));
