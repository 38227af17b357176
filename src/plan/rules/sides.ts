import type { Cluster, Pods } from '../types.js';

export type Side = 'production' | 'non-production';

export function sideOfCluster({ props }: Cluster): Side | undefined {
  return props.class === 'sandbox' ? 'non-production' : props.class;
}

/** That of their environment, or for lack of one that of their cluster. */
export function sideOfPods({ cluster, namespace }: Pods): Side | undefined {
  return namespace?.environment?.props.class ?? sideOfCluster(cluster);
}
