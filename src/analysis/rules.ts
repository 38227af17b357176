import type { Rule } from '../diagnostics/rule.js';

export const unknownPeer: Rule = {
  code: 'unknown-peer',
  severity: 'error',
  why: 'A misspelt name on the command line would give an empty answer, which reads as "nobody can reach it".',
  example: {
    wrong: '`sitewright flows --to shop/paymnet`',
    right: '`sitewright flows --to shop/payment`',
  },
};

// The codes of `unevaluated`: what the reader cannot model. Verification fails on those that bear on policy.

export const unsupportedPolicy: Rule = {
  code: 'unsupported-policy',
  severity: 'warning',
  why: 'Only NetworkPolicy and the two Cilium kinds are read, and only what they say about TCP, UDP, SCTP and HTTP. Any other policy may allow or block traffic, so the flows that are listed may not be the real ones.',
  example: {
    wrong: 'A Calico `GlobalNetworkPolicy`, or a Cilium rule with `toGroups`.',
    right: 'Say the same in a NetworkPolicy, or judge that policy by hand.',
  },
};

export const invalidPolicy: Rule = {
  code: 'invalid-policy',
  severity: 'warning',
  why: 'A policy that the API server or the Cilium agent refuses isolates nothing and allows nothing, so it is left out. Where the meaning is plain, as with a number in quotes or a field that would be dropped, the policy is read and the message says how.',
  example: {
    wrong: 'One Cilium rule has both `toEndpoints` and `toCIDR`, so the agent drops the whole policy.',
    right: 'Write a rule for each kind of peer.',
  },
};

export const unresolvedReference: Rule = {
  code: 'unresolved-reference',
  severity: 'warning',
  why: 'The policy depends on something that the manifests do not show: a Service, a CIDR group, the number of a named port, a `${VARIABLE}` of Flux, or the name of the cluster. That part of it matches nothing here, and may match something live.',
  example: {
    wrong: 'A rule has `cidrGroupRef: partners`, and the CiliumCIDRGroup is kept in another repository.',
    right: 'Put the group beside the policy, or read a dump of the cluster.',
  },
};

export const policyNotEnforced: Rule = {
  code: 'policy-not-enforced',
  severity: 'warning',
  why: 'Flows are listed as the policies have them, but this cluster does not enforce some or all of its policies.',
  example: {
    wrong: "Cilium's values have `policyAuditMode: true`.",
    right: 'Remove the setting once the audit shows no drops.',
  },
};

export const unknownPods: Rule = {
  code: 'unknown-pods',
  severity: 'warning',
  why: 'Charts are not rendered and operators are not run, so the pods and policies that they would make are not seen. A `helm` app is taken to have pods with exactly the labels of its `selector`.',
  example: {
    wrong: 'A folder holds a HelmRelease, and `flows` lists none of its pods.',
    right: 'Read the rendered chart or a dump of the cluster, or add `--all` to see what applies to unseen pods.',
  },
};

export const unknownNamespaceLabels: Rule = {
  code: 'unknown-namespace-labels',
  severity: 'warning',
  why: 'A namespace with no Namespace object is taken to have no label but its name. If it has others, a policy that selects by them matches more than is listed.',
  example: {
    wrong: 'A policy admits namespaces with `team: ops`, and the manifests hold workloads but no Namespace.',
    right: 'Add the output of `kubectl get namespaces -o yaml`.',
  },
};

export const hostNetworkPod: Rule = {
  code: 'host-network-pod',
  severity: 'warning',
  why: "A pod on its node's network has the node's address. Cilium counts it as the node, so it is not listed. Kubernetes leaves it to other plug-ins, so there it is listed as an ordinary pod, although most of them do as Cilium does.",
  example: {
    wrong: 'A NetworkPolicy selects a DaemonSet that has `hostNetwork: true`.',
    right: "Filter that traffic with the node's firewall, and admit it elsewhere by the nodes' addresses.",
  },
};

export const partialRange: Rule = {
  code: 'partial-range',
  severity: 'warning',
  why: "Across Submariner, policy knows another cluster's pods and Services only by address, and no manifest says which of them has which. So a flow is listed only where the rules allow that cluster's whole range.",
  example: {
    wrong: 'A rule admits `10.2.3.0/24`, and the pods of the other cluster are in `10.2.0.0/16`.',
    right: 'Name the whole range, since a pod may get any address in it.',
  },
};

export const unevaluatedRules: readonly Rule[] = [
  unsupportedPolicy,
  invalidPolicy,
  unresolvedReference,
  policyNotEnforced,
  unknownPods,
  unknownNamespaceLabels,
  hostNetworkPod,
  partialRange,
];
