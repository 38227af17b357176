import type { Rule } from '../../diagnostics/rule.js';

export const unreadableInput: Rule = {
  code: 'unreadable-input',
  severity: 'error',
  why: 'A folder or a commit that cannot be read is not an empty one. Taking it for empty would show every flow as opened or closed.',
  example: {
    wrong: '`sitewright diff origin/main` runs in a shallow clone that holds only the pull request.',
    right: 'Run the `git fetch` command that the hint gives.',
  },
};

export const unreadableManifest: Rule = {
  code: 'unreadable-manifest',
  severity: 'error',
  hidesSource: true,
  why: 'The file may hold a policy or a workload, so any answer that leaves it out may be wrong.',
  example: {
    wrong: '`sitewright flows .` meets the templates of a Helm chart.',
    right: 'Run `helm template chart | sitewright flows -`, or leave the chart out with `--exclude chart`.',
  },
};

export const notRead: Rule = {
  code: 'not-read',
  severity: 'warning',
  why: 'Something may hold manifests that reach the cluster, and the result does not count them.',
  example: {
    wrong: 'The policies are in a git submodule, and `sitewright diff origin/main` reads only the outer repository.',
    right: 'Run the command inside the submodule.',
  },
};

export const notApplied: Rule = {
  code: 'not-applied',
  severity: 'warning',
  why: 'Flux applies only what its Kustomizations lead to. A policy that merely lies in the tree protects nothing.',
  example: {
    wrong: '`dist/paris/namespaces/shop/extra.yaml` was added by hand, and no `kustomization.yaml` lists it.',
    right: "Move the file beside the source, and name it in an app's `manifests`.",
  },
};

export const kustomizationNotBuilt: Rule = {
  code: 'kustomization-not-built',
  severity: 'warning',
  why: 'Kustomizations are not built. One that sets a namespace, labels or patches gives the cluster other objects than its files show.',
  example: {
    wrong: '`sitewright flows overlay` meets a `kustomization.yaml` with `namespace: shop`.',
    right: 'Run `kustomize build overlay | sitewright flows -`.',
  },
};

export const conflictingObjects: Rule = {
  code: 'conflicting-objects',
  severity: 'warning',
  hidesSource: true,
  why: 'A cluster holds one object of a kind and name. The last in path order is read, as with `kubectl apply`, and the other counts for nothing.',
  example: {
    wrong: '`staging/web.yaml` and `production/web.yaml` both define the Deployment `shop/web`.',
    right: 'Name one of the folders, or read each as a cluster with `--multi-cluster`.',
  },
};

export const incompleteObject: Rule = {
  code: 'incomplete-object',
  severity: 'warning',
  hidesSource: true,
  why: 'Kubernetes refuses an object without `apiVersion`, `kind` or a name, so it is left out of the result.',
  example: {
    wrong: 'A NetworkPolicy has `apiversion` for `apiVersion`.',
    right: 'Correct the key.',
  },
};

export const inputRules: readonly Rule[] = [
  unreadableInput,
  unreadableManifest,
  notRead,
  notApplied,
  kustomizationNotBuilt,
  conflictingObjects,
  incompleteObject,
];
