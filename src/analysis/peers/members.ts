import type { Cluster } from '../fleet/cluster.js';
import { ciliumNameOf } from '../fleet/fleet.js';
import { ANY, type Pod } from '../fleet/workloads.js';
import { labelsAt, type LabelMap } from '../labels.js';
import { isHiddenFromCilium } from '../policy/cilium-labels.js';
import { ACCOUNT, CLUSTER, NAMESPACE, NAMESPACE_LABEL, POD_LABEL } from '../policy/selector.js';

/** A cluster's name. Plain manifests have none. */
export type ClusterName = string | undefined;

/** A pod with its place in the fleet. */
export interface Member {
  readonly cluster: ClusterName;
  readonly pod: Pod;
  /** For a stand-in whose namespace no manifest shows. */
  readonly namespaceLabels?: LabelMap;
  /** For a witness, a visible pod that the same selector matches. */
  readonly like?: Member;
}

/** The trait that holds our name for the pod's cluster, which need not be Cilium's. No policy can ask for it. */
export const HOME = 'home';

export function standIn(cluster: ClusterName, namespace: string): Member {
  return { cluster, pod: { namespace, name: ANY, labels: new Map(), ports: [] } };
}

/** `cluster` is undefined for one that policies name and no manifest shows. */
export function traitsOf({ cluster: name, pod, namespaceLabels }: Member, cluster: Cluster | undefined): LabelMap {
  const traits = new Map([[HOME, name ?? '']]);
  const isCilium = !cluster || cluster.cilium !== undefined;
  for (const [key, value] of namespaceLabels ??
    labelsAt(cluster?.namespaces.get(pod.namespace)?.body, 'metadata', 'labels')) {
    traits.set(NAMESPACE_LABEL + key, value);
  }
  for (const [key, value] of pod.labels) if (!isCilium || !isHiddenFromCilium(key)) traits.set(POD_LABEL + key, value);
  // The API server sets this label, whatever the object says.
  traits.set(NAMESPACE, pod.namespace);
  traits.set(ACCOUNT, pod.account ?? ANY);
  if (isCilium) traits.set(CLUSTER, (cluster ? ciliumNameOf(cluster) : name) ?? '');
  return traits;
}
