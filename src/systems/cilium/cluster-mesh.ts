import type { Cluster } from '../../model/cluster.js';
import type { Waivable } from '../../model/common.js';
import { createHandle, nameIn, type NamedHandle } from '../../model/handle.js';

export interface MemberProps {
  /** A cluster with Cilium, a `site` and a `podCidr`. */
  readonly cluster: Cluster | string;
  /** Unique in the mesh, from 1 to `maxConnectedClusters`. Changing it means restarting every pod of the cluster. */
  readonly id: number;
  /** Where the other members reach this one's mesh API, on TCP 2379. It lies in the cluster's `loadBalancer` pool. */
  readonly address: string;
}

export interface ClusterMeshProps extends Waivable {
  /** Unique in the fleet. */
  readonly name: string;
  /** The clusters that it joins, in any order. */
  readonly members: readonly MemberProps[];
  /**
   * How a shared app is found from other clusters. `'mcs'` is the Multi-Cluster Services API: ServiceExports, and names
   * in `clusterset.local`. It needs CoreDNS 1.12.2.
   * @default 'global-service': the usual Service name leads to every instance
   */
  readonly discovery?: 'global-service' | 'mcs';
  /**
   * With `'mcs'`, has Flux apply the expected ServiceImports, for a cluster set in which no controller creates them.
   * @default false: they are only shown, in `reference/`
   */
  readonly applyImports?: boolean;
  /**
   * How long a cluster keeps calling the pods of a member that it has lost touch with, such as `'90s'`. `'0s'` is for
   * ever. It needs Cilium 1.19.
   * @default '2m'
   */
  readonly cacheTTL?: string;
  /**
   * The highest id. It is fixed when Cilium is first installed, and 511 halves the identities that a cluster may have.
   * @default 255
   */
  readonly maxConnectedClusters?: 255 | 511;
  /**
   * How members log in to each other. A live mesh in Cilium's `legacy` mode must pass through `'migration'` first.
   * @default 'cluster': each under its own name
   */
  readonly authMode?: 'cluster' | 'migration';
}

export type ClusterMesh = NamedHandle<'clusterMesh'>;

/** Joins Cilium clusters, so that flows to an app with `share` cross between them. The fleet must include it. */
export function clusterMesh(props: ClusterMeshProps): ClusterMesh {
  return createHandle('clusterMesh', props, clusterMesh, nameIn(props));
}
