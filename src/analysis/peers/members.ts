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

/** Whether the two have the same `placeTraitsOf`. */
export function isSamePlace(a: Member, b: Member): boolean {
  return a.cluster === b.cluster && a.pod.namespace === b.pod.namespace && a.namespaceLabels === b.namespaceLabels;
}

function isUnderCilium(cluster: Cluster | undefined): boolean {
  return !cluster || cluster.cilium !== undefined;
}

/** The traits that a pod has from its cluster and its namespace. */
export function placeTraitsOf(
  { cluster: name, pod, namespaceLabels }: Member,
  cluster: Cluster | undefined,
): Map<string, string> {
  const traits = new Map([[HOME, name ?? '']]);
  for (const [key, value] of namespaceLabels ??
    labelsAt(cluster?.namespaces.get(pod.namespace)?.body, 'metadata', 'labels')) {
    traits.set(NAMESPACE_LABEL + key, value);
  }
  // The API server sets this label, whatever the object says.
  traits.set(NAMESPACE, pod.namespace);
  if (isUnderCilium(cluster)) traits.set(CLUSTER, (cluster ? ciliumNameOf(cluster) : name) ?? '');
  return traits;
}

export function visitOwnTraits(
  { pod }: Member,
  cluster: Cluster | undefined,
  visit: (trait: string, value: string) => void,
): void {
  const isFiltered = isUnderCilium(cluster);
  for (const [key, value] of pod.labels) if (!isFiltered || !isHiddenFromCilium(key)) visit(POD_LABEL + key, value);
  visit(ACCOUNT, pod.account ?? ANY);
}

/** `cluster` is undefined for one that policies name and no manifest shows. */
export function traitsOf(member: Member, cluster: Cluster | undefined): LabelMap {
  const traits = placeTraitsOf(member, cluster);
  visitOwnTraits(member, cluster, (trait, value) => traits.set(trait, value));
  return traits;
}
