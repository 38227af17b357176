import type { Rule } from '../diagnostics/rule.js';

const WEB = `app({ name: 'web', namespace: shop, image, ports: { http: 8080 } })`;
const EXTRAS = `app({ name: 'extras', namespace: shop, selector: { app: 'extras' }, manifests: './policy.yaml' })`;

export const blockedFlow: Rule = {
  code: 'blocked-flow',
  severity: 'error',
  waivable: true,
  why: 'Read back, the manifests do not let a declared flow, or DNS, pass. A policy of your own can do that by denying it, or by isolating pods that the fleet leaves open. Only then can it be waived: otherwise it is a bug in Sitewright.',
  example: {
    source: `const web = ${WEB}
allow({ from: world(), to: web })
${EXTRAS}`,
    files: {
      'policy.yaml': `apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: { name: no-strangers }
spec:
  endpointSelector: {}
  ingressDeny: [{ fromEntities: [world], toPorts: [{ ports: [{ port: "8080" }] }] }]
`,
    },
    fix: ['"8080"', '"22"'],
  },
};

export const undeclaredAccess: Rule = {
  code: 'undeclared-access',
  severity: 'error',
  waivable: true,
  why: 'Read back, a policy allows traffic that no flow declares. Each direction is judged alone, since a wide ingress rule is a hole even while every known caller denies egress. It can be waived only for a policy of your own.',
  example: {
    source: `const web = ${WEB}
allow({ from: shop, to: web })
${EXTRAS}`,
    files: {
      'policy.yaml': `apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: web-for-all }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: web } }
  ingress: [{ from: [{ namespaceSelector: {} }], ports: [{ port: 8080 }] }]
`,
    },
    fix: ['namespaceSelector', 'podSelector'],
  },
};

export const unreadablePolicy: Rule = {
  code: 'unreadable-policy',
  severity: 'error',
  waivable: true,
  why: 'Nothing can be shown about a cluster while one of its policies is not understood. The message gives the cause, which is one of those that `flows` lists as unevaluated.',
  example: {
    source: EXTRAS,
    files: {
      'policy.yaml': `apiVersion: projectcalico.org/v3
kind: NetworkPolicy
metadata: { name: quiet }
spec: {}
`,
    },
    fix: ['projectcalico.org/v3', 'networking.k8s.io/v1'],
  },
};

export const wrongIsolation: Rule = {
  code: 'wrong-isolation',
  severity: 'error',
  why: 'Read back, pods that should deny a direction are open in it, or the reverse. It is reported once for each namespace and direction. No source should lead to this, so it is a bug in Sitewright.',
  example: {
    wrong: 'The tree for a namespace that denies by default holds no policy that isolates its pods.',
    right: 'Report it, with the source. Nothing was published.',
  },
};

export const unverifiedFile: Rule = {
  code: 'unverified-file',
  severity: 'warning',
  why: "Verification reads what the source gives. Flux also applies any file that is put in a cluster's `flux/` folder, so a policy there can open what was shown to be closed.",
  example: {
    wrong: '`dist/paris/flux/hotfix.yaml` holds a NetworkPolicy that was written by hand.',
    right: "Declare the flow, or move the file to an app's `manifests`.",
  },
};

export const verifyRules: readonly Rule[] = [
  blockedFlow,
  undeclaredAccess,
  unreadablePolicy,
  wrongIsolation,
  unverifiedFile,
];
