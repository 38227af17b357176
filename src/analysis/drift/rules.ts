import type { Rule } from '../../diagnostics/rule.js';

export const undeclaredDifference: Rule = {
  code: 'undeclared-difference',
  severity: 'error',
  waivable: true,
  why: 'Clusters that share a namespace are meant to stand in for each other. A difference that nobody declared shows on the day that one must.',
  example: {
    wrong: "An app's `constructs` give a ConfigMap another value where `context.cluster` is `paris`.",
    right: "Give every cluster the same value, or add `waive: { 'undeclared-difference': 'why' }` to the app.",
  },
};

export const editedByHand: Rule = {
  code: 'edited-by-hand',
  severity: 'error',
  why: 'An edit to the output reaches one cluster and not the others. Nothing has verified it, and the next `synth` undoes it.',
  example: {
    wrong: '`replicas` was raised in `dist/paris/namespaces/shop/web.app.yaml` during an incident.',
    right: "Put the value in the app's `overrides`, with the reason, and run `sitewright synth`.",
  },
};

export const assumedPlacement: Rule = {
  code: 'assumed-placement',
  severity: 'warning',
  why: 'Plain manifests do not say where an app is meant to run, so one that was forgotten in a cluster looks like one that was left out on purpose.',
  example: {
    wrong:
      '`sitewright drift clusters` finds the Deployment `shop/web` in `clusters/paris` and not in `clusters/lyon`.',
    right: 'Add it to the other cluster, or leave its files out with `--exclude`.',
  },
};

export const staleRecords: Rule = {
  code: 'stale-records',
  severity: 'warning',
  why: 'The records of differences hold digests, which another version of Sitewright may take in another way. Held against them, an untouched tree would look edited.',
  example: {
    wrong: 'After an upgrade, `sitewright drift` reads a tree that the version before wrote.',
    right: 'Run `sitewright synth`, and commit the tree.',
  },
};

export const driftRules: readonly Rule[] = [undeclaredDifference, editedByHand, assumedPlacement, staleRecords];
