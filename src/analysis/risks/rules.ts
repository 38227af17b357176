import type { Rule } from '../../diagnostics/rule.js';

export const unacceptedRisk: Rule = {
  code: 'unaccepted-risk',
  severity: 'error',
  why: 'Some changes lose data, or cannot be applied to a live cluster, and look like any other in a YAML diff. [Risks](risks.md) lists them.',
  example: {
    wrong: "A mesh member's `id` changes from 1 to 3, and `dist/` holds the tree with 1.",
    right: 'Keep the id, or add the line that the error prints to `fleet({ accept: { … } })`, with your reason.',
  },
};

export const unusedAcceptance: Rule = {
  code: 'unused-acceptance',
  severity: 'warning',
  why: 'An entry of `accept` that outlives its change would let the same change through again, unseen.',
  example: {
    wrong: '`accept` still holds the id of a change that `dist/` already has.',
    right:
      'Remove the entry once the change is merged. Until then, `sitewright diff` shows its reason to the reviewer.',
  },
};

export const risksNotCompared: Rule = {
  code: 'risks-not-compared',
  severity: 'warning',
  why: 'Risks are found by comparing with the old tree. A file of it that is missing or damaged must not stop the run that mends it, but a risk in that file goes unseen.',
  example: {
    wrong: 'A merge left conflict markers in `dist/paris/namespaces/shop/db.app.yaml`.',
    right: 'Run `sitewright synth`, then `sitewright diff origin/main` to see the risks of the result.',
  },
};

export const riskRules: readonly Rule[] = [unacceptedRisk, unusedAcceptance, risksNotCompared];
