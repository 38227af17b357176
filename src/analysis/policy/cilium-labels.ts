import { quote } from '../../diagnostics/wording.js';
import { unresolvedReference } from '../rules.js';
import type { Context } from './context.js';
import type { Field } from './field.js';
import { ACCOUNT, CLUSTER, NAMESPACE, NAMESPACE_LABEL, onTrait, POD_LABEL, valuesOf } from './selector.js';
import type { Requirement, Selector } from './selector.js';
import type { PodsPeer } from './types.js';

/** What Cilium calls a cluster that nobody has named. */
export const UNNAMED_CLUSTER = 'default';

const NAMESPACE_LABELS = 'io.cilium.k8s.namespace.labels.';

const TRAITS = new Map([
  ['io.kubernetes.pod.namespace', NAMESPACE],
  ['io.cilium.k8s.policy.serviceaccount', ACCOUNT],
  ['io.cilium.k8s.policy.cluster', CLUSTER],
]);

const NOT_IN_IDENTITY = [
  'annotation',
  'apps.kubernetes.io/pod-index',
  'batch.kubernetes.io/controller-uid',
  'batch.kubernetes.io/job-completion-index',
  'controller-revision-hash',
  'controller-uid',
  'etcd_node',
  'io.kubernetes',
  'k8s.io',
  'kubernetes.io',
  'pod-template-generation',
  'pod-template-hash',
  'statefulset.kubernetes.io/pod-name',
  'topology.kubernetes.io',
];

/** Cilium filters these labels out, so to a policy no pod has them. */
export function isHiddenFromCilium(key: string): boolean {
  return key.includes('beta.kubernetes.io') || NOT_IN_IDENTITY.some((prefix) => key.startsWith(prefix));
}

/** Under Cilium, the keys of a pod selector also reach the pod's namespace, account and cluster. */
export function ciliumSelector(written: readonly Requirement[]): Selector {
  return written.map((requirement) => {
    const key = requirement.trait.replace(/^(k8s|any):/, '');
    const label = key.startsWith(NAMESPACE_LABELS)
      ? NAMESPACE_LABEL + key.slice(NAMESPACE_LABELS.length)
      : POD_LABEL + key;
    return onTrait(TRAITS.get(key) ?? label, requirement);
  });
}

export function checkClusterName(selector: Selector, field: Field, { cilium }: Context): void {
  if (cilium?.name !== undefined || !selector.some(({ trait }) => trait === CLUSTER)) return;
  const named = selector.flatMap(({ trait, values }) => (trait === CLUSTER ? values : []));
  if (named.every((name) => name === UNNAMED_CLUSTER)) return;
  field.remark({
    rule: unresolvedReference,
    says: `names the cluster ${quote(valuesOf(selector, CLUSTER)?.[0] ?? named[0])}, which is taken for another one, as nothing says what this cluster is called.`,
    hint: "Give --cluster-name, or include Cilium's HelmRelease or its ConfigMap.",
  });
}

/** Naming the cluster in any way switches the default off. */
export function podsPeer(selector: Selector, field: Field, context: Context): PodsPeer {
  checkClusterName(selector, field, context);
  const namesCluster = selector.some(({ trait }) => trait === CLUSTER);
  return { type: 'pods', selector, isLocal: !namesCluster && context.defaultLocal };
}
