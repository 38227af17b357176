import type { Rule } from '../../diagnostics/rule.js';

// A dump may hold Secrets, and as JSON on one line, so no rule here shows a line of it.

export const missingPolicy: Rule = {
  code: 'missing-policy',
  severity: 'error',
  hidesSource: true,
  why: 'Without a policy of the tree, the cluster blocks the flows that it allowed, or allows those that it kept out.',
  example: {
    wrong: 'Someone ran `kubectl delete networkpolicy default-deny` while Flux was suspended.',
    right: 'Resume Flux, which creates it again.',
  },
};

export const changedPolicy: Rule = {
  code: 'changed-policy',
  severity: 'error',
  hidesSource: true,
  why: 'What was verified is the tree. A policy that says something else in the cluster allows traffic that nobody reviewed, or stops working when Flux puts it back.',
  example: {
    wrong: 'A port was added to `app-payment` with `kubectl edit`.',
    right: 'Declare the flow in the source, or have Flux put the policy back.',
  },
};

export const extraPolicy: Rule = {
  code: 'extra-policy',
  severity: 'error',
  hidesSource: true,
  why: 'Policies add up, so one that the tree lacks can open any flow. Flux never removes an object that it did not create.',
  example: {
    wrong: 'An `allow-all` policy from a night of debugging is still in the namespace.',
    right: 'Delete it, and declare the flows that are needed.',
  },
};

export const policiesNotInDump: Rule = {
  code: 'policies-not-in-dump',
  severity: 'error',
  hidesSource: true,
  why: 'A dump that was never asked for some policies looks the same as a cluster that has lost them all. Neither may pass as a match.',
  example: {
    wrong: 'The dump of a Cilium cluster was taken with `kubectl get networkpolicies`.',
    right: 'Take it with the command that the error prints.',
  },
};

export const missingNamespace: Rule = {
  code: 'missing-namespace',
  severity: 'error',
  hidesSource: true,
  why: 'Its apps and policies are gone with it, and so are the flows that other namespaces and clusters have with them.',
  example: {
    wrong: 'The tree has the namespace `shop`, and the cluster does not.',
    right: 'Ask `flux get kustomizations` why `ns-shop` is not applied.',
  },
};

export const changedPodSecurity: Rule = {
  code: 'changed-pod-security',
  severity: 'error',
  hidesSource: true,
  why: 'A weaker level admits pods that can leave their sandbox and its network policy. A stricter one can refuse the next pod of a running app.',
  example: {
    wrong: '`kubectl label --overwrite namespace shop pod-security.kubernetes.io/enforce=privileged`',
    right: "Have Flux put the label back, or change the namespace's `podSecurity`.",
  },
};

export const missingObject: Rule = {
  code: 'missing-object',
  severity: 'error',
  hidesSource: true,
  why: 'A flow that policy allows still fails without the workload, Service, export or route that carries it.',
  example: {
    wrong: 'The dump holds the Services of the tree, except `payment`.',
    right: 'Have Flux create it again.',
  },
};

export const changedObject: Rule = {
  code: 'changed-object',
  severity: 'error',
  hidesSource: true,
  why: "Labels decide which policies apply to a pod, and Services and routes decide where traffic goes. Changing them changes what the tree's policies do.",
  example: {
    wrong: 'A Service was patched to `type: NodePort`.',
    right: 'Have Flux put it back, and publish the app in the source.',
  },
};

export const appPodsMismatch: Rule = {
  code: 'app-pods-mismatch',
  severity: 'error',
  hidesSource: true,
  why: "Verification takes the pods of a `helm` or `selector` app to carry exactly the app's selector. If none does, its policies apply to nothing. If they carry another app's labels too, they get that app's access.",
  example: {
    wrong:
      "The app has `selector: { app: 'prometheus' }`, and the chart labels its pods `app.kubernetes.io/name=prometheus`.",
    right: 'Use the labels that the pods have.',
  },
};

export const appPortMismatch: Rule = {
  code: 'app-port-mismatch',
  severity: 'error',
  hidesSource: true,
  why: "Policy names the pod's port. If a chart listens on another one, the allowed port leads nowhere and the real one is blocked.",
  example: {
    wrong: 'The app declares port 80, which is that of its Service, and its pods listen on 3000.',
    right: 'Declare `{ port: 80, targetPort: 3000 }`.',
  },
};

export const unlistedPort: Rule = {
  code: 'unlisted-port',
  severity: 'warning',
  hidesSource: true,
  why: 'A container can listen on a port that it does not list, so a dump cannot show whether this one exists.',
  example: {
    wrong: 'Flows lead to ports 5432 and 9187 of an app, and its pods list only 5432.',
    right: "Turn on the chart's exporter, or remove the flow.",
  },
};

export const unselectedPods: Rule = {
  code: 'unselected-pods',
  severity: 'warning',
  hidesSource: true,
  why: "A chart often runs several workloads. Those that no app's selector matches get none of the app's flows.",
  example: {
    wrong: "A chart runs a server and a worker, and the app's selector matches only the server.",
    right: 'Select a label that both carry, or declare the worker as a `selector` app.',
  },
};

export const wrongCluster: Rule = {
  code: 'wrong-cluster',
  severity: 'error',
  hidesSource: true,
  why: "kubectl dumps its current context, and the clusters of a fleet look alike. Another cluster's dump says nothing about this one.",
  example: {
    wrong: '`--cluster toulouse` with a dump of `bordeaux`.',
    right: 'Take the dump with `kubectl --context`.',
  },
};

export const notCompared: Rule = {
  code: 'not-compared',
  severity: 'warning',
  hidesSource: true,
  why: 'What the dump leaves out may have drifted.',
  example: {
    wrong: 'The dump holds no Namespace, so Pod Security labels are not compared.',
    right: 'Take it with the command that the warning prints.',
  },
};

export const rejectedPolicy: Rule = {
  code: 'rejected-policy',
  severity: 'warning',
  hidesSource: true,
  why: 'Cilium leaves out a policy that it finds invalid, although the API server has stored it. Its flows are then blocked, or its pods are not isolated.',
  example: {
    wrong:
      'A policy of the tree has the condition `Valid: False`, since the cluster runs an older Cilium than the source says.',
    right: 'Upgrade Cilium, or give `cilium()` the real version.',
  },
};

export const extraExport: Rule = {
  code: 'extra-export',
  severity: 'error',
  hidesSource: true,
  why: "An export offers a Service to every member of the cluster set. Across Submariner, a caller's rule for one Service also opens any other on that port.",
  example: {
    wrong: 'Someone ran `subctl export service` in a namespace of the tree.',
    right: 'Give the app `share` in the source, or delete the ServiceExport.',
  },
};

export const extraEntrance: Rule = {
  code: 'extra-entrance',
  severity: 'warning',
  hidesSource: true,
  why: 'A load balancer, node port, route or Ingress brings outside callers as far as policy lets them. It is a warning, since an app that is deployed elsewhere may bring its own.',
  example: {
    wrong: 'Someone ran `kubectl expose --type=LoadBalancer` in a namespace of the tree.',
    right: 'Publish the app with `expose()`, or delete the Service.',
  },
};

export const liveRules: readonly Rule[] = [
  missingPolicy,
  changedPolicy,
  extraPolicy,
  rejectedPolicy,
  policiesNotInDump,
  missingNamespace,
  changedPodSecurity,
  missingObject,
  changedObject,
  extraExport,
  extraEntrance,
  appPodsMismatch,
  appPortMismatch,
  unlistedPort,
  unselectedPods,
  wrongCluster,
  notCompared,
];
