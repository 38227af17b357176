import type { Rule } from '../../diagnostics/rule.js';

// What `flows` warns of in manifests that Sitewright did not write. Each is valid Kubernetes that does not do its job.

export const halfFlow: Rule = {
  code: 'half-flow',
  severity: 'warning',
  why: 'A connection needs the egress of the caller and the ingress of the callee. This rule names pods whose own policies let none of it pass.',
  example: {
    wrong: '`db` admits `web` on 5432, but `web` denies egress and has no rule for `db`.',
    right: 'Add the egress rule to `web`. `sitewright explain` prints it.',
  },
};

export const dnsBlocked: Rule = {
  code: 'dns-blocked',
  severity: 'warning',
  why: 'Any egress policy also blocks DNS, so calls by name time out although their own port is allowed. Under Cilium a `toFQDNs` rule needs more: it learns its addresses from a rule with `rules.dns`, and without one it matches nothing.',
  example: {
    wrong: 'A policy allows egress to `db` on 5432, and nothing allows port 53.',
    right: 'Allow UDP and TCP 53 to the pods with `k8s-app: kube-dns` in `kube-system`.',
  },
};

export const servicePortInPolicy: Rule = {
  code: 'service-port-in-policy',
  severity: 'warning',
  why: 'Inside a cluster or a ClusterMesh, policy is checked after the Service has translated the port, at both ends. A rule for the Service port lets nothing through.',
  example: {
    wrong: 'A Service maps 80 to 8080, and the policy allows 80.',
    right: 'Allow 8080.',
  },
};

export const podPortInPolicy: Rule = {
  code: 'pod-port-in-policy',
  severity: 'warning',
  why: "Across Submariner, a Service is translated only in the callee's cluster. So the caller's egress rule needs the Service's port, although the callee's ingress rule needs the pod's.",
  example: {
    wrong:
      "Another cluster's Service maps 80 to 8080, and the egress rule for that cluster's Service range allows 8080.",
    right: 'Allow 80.',
  },
};

export const unexportedService: Rule = {
  code: 'unexported-service',
  severity: 'warning',
  why: 'Policy opens a Service to another member of a Submariner cluster set, but without a ServiceExport it has no name in `clusterset.local`, and under Globalnet no address either. Submariner exports only Services of type ClusterIP.',
  example: {
    wrong: '`pay` admits the global range of another cluster, and its Service has no ServiceExport.',
    right: 'Add a ServiceExport with the name and namespace of the Service.',
  },
};

export const unmatchedSelector: Rule = {
  code: 'unmatched-selector',
  severity: 'warning',
  why: 'A selector that matches nothing is valid, so a typo leaves pods unprotected or blocks their traffic without a word. It is fine if the pods or the namespace come from elsewhere.',
  example: {
    wrong: 'A policy admits namespaces with `name: monitoring`, a label that no namespace has.',
    right: 'Select `kubernetes.io/metadata.name: monitoring`.',
  },
};

export const addressMatchesNoPeer: Rule = {
  code: 'address-matches-no-peer',
  severity: 'warning',
  why: 'Cilium knows pods, nodes and the API server by identity and never by address, so not even `0.0.0.0/0` covers them. With any plug-in, the address of a local Service is gone before policy sees it. Across Submariner, calls come from the pod range and go to the Service range, and under Globalnet the global range stands for both.',
  example: {
    wrong: 'Under Cilium, an `ipBlock` for the API server on 6443.',
    right: 'A CiliumNetworkPolicy with `toEntities: [kube-apiserver]`.',
  },
};

export const ignoredRules: Rule = {
  code: 'ignored-rules',
  severity: 'warning',
  why: 'A NetworkPolicy acts only in the directions that `policyTypes` lists. Rules for the other one are accepted, and neither isolate nor allow anything.',
  example: {
    wrong: 'A policy has `egress` rules and `policyTypes: [Ingress]`.',
    right: 'Write `policyTypes: [Ingress, Egress]`.',
  },
};

export const faultRules: readonly Rule[] = [
  halfFlow,
  dnsBlocked,
  servicePortInPolicy,
  podPortInPolicy,
  unexportedService,
  unmatchedSelector,
  addressMatchesNoPeer,
  ignoredRules,
];
