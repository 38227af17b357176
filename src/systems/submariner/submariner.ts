import type { Cluster } from '../../model/cluster.js';
import type { Waivable } from '../../model/common.js';
import { createHandle, nameIn, type NamedHandle } from '../../model/handle.js';
import type { HelmValues } from '../../model/helm.js';

export const NETWORK_PLUGINS = [
  'calico',
  'canal',
  'cilium',
  'flannel',
  'kindnet',
  'openshift-sdn',
  'ovn-kubernetes',
  'weave',
] as const;

export interface GatewayNodeProps {
  /** The name of the Node. */
  readonly node: string;
  /**
   * The IPv4 address at which the other members reach it.
   * @default the gateway asks a service on the internet
   */
  readonly publicAddress?: string;
  /** What it can encrypt and forward in each direction, in Mbit/s. The flows that cross the mesh must fit. */
  readonly bandwidthMbps?: number;
}

export interface SubmarinerMemberProps {
  /** A cluster with a `site`, a `podCidr` and a `serviceCidr`, and without Cilium. */
  readonly cluster: Cluster | string;
  /**
   * What the cluster set calls it, in `clusterset.local` names too. It cannot change in place.
   * @default the cluster's name
   */
  readonly clusterId?: string;
  /**
   * The IPv4 block by which the others know it, such as `'244.1.0.0/16'`. It turns Globalnet on, which lets pod and
   * Service ranges overlap. Every member has one of its own, or none has. It cannot change in place.
   */
  readonly globalCidr?: string;
  /** The network plug-in that you run there. It selects checks and bootstrap steps, and installs nothing. */
  readonly cni?: (typeof NETWORK_PLUGINS)[number];
  /**
   * The nodes that may carry the tunnels. One is active, and the others stand by.
   * @default you choose them during the bootstrap
   */
  readonly gateways?: readonly (GatewayNodeProps | string)[];
  /**
   * A ConfigMap in the resolver's namespace that CoreDNS imports, such as `'coredns-custom'` on k3s and AKS.
   * Lighthouse's zone goes there.
   * @default the operator edits the ConfigMap `coredns`
   */
  readonly corednsConfigMap?: string;
}

export interface SubmarinerProps extends Waivable {
  /** Unique in the fleet. */
  readonly name: string;
  /** The cluster through whose API server the members find each other. It needs an `apiEndpoint`, and need not be a member. */
  readonly broker: Cluster | string;
  /**
   * Where the broker keeps the cluster set. Meshes that share a broker each need their own.
   * @default 'submariner-k8s-broker'
   */
  readonly brokerNamespace?: string;
  /** The clusters that it joins, in any order. */
  readonly members: readonly (SubmarinerMemberProps | Cluster | string)[];
  /**
   * The tunnels between the gateways. WireGuard must be installed on the gateway nodes.
   * @default 'ipsec'
   */
  readonly encryption?: 'ipsec' | 'wireguard';
  /**
   * Whether there is NAT between the gateways. They then prefer public addresses, and IPsec is always wrapped in UDP.
   * @default false
   */
  readonly nat?: boolean;
  /**
   * The exact version of both charts, 0.18 or later.
   * @default '0.24.1'
   */
  readonly version?: string;
  /**
   * A mirror of the charts: an `https://` repository, or the `oci://` path under which they lie.
   * @default 'https://submariner-io.github.io/submariner-charts/charts'
   */
  readonly repository?: string;
  /** Other values of the operator's chart, for every member, such as a mirror of the images. They are committed. */
  readonly values?: HelmValues;
  /**
   * Applies the ServiceImports that are otherwise only shown in `reference/`, for a cluster set with no controller.
   * @default false: Lighthouse makes them
   */
  readonly applyImports?: boolean;
}

export type Submariner = NamedHandle<'submariner'>;

/** Joins clusters whose CNIs differ or whose ranges overlap, through one tunnel per pair. The fleet must include it. */
export function submariner(props: SubmarinerProps): Submariner {
  return createHandle('submariner', props, submariner, nameIn(props));
}
