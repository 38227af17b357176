import { listAt } from '../../util/records.js';
import { DIRECTIONS } from '../policy/types.js';
import { ignoredRules } from './rules.js';
import type { FaultFinder } from './scene.js';

export const rulesOutsideTypes: FaultFinder = function* ({ cluster }) {
  for (const { manifest, isolates } of cluster.policies) {
    if (manifest.kind !== 'NetworkPolicy') continue;
    for (const direction of DIRECTIONS) {
      if (isolates[direction] || listAt(manifest.body, 'spec', direction).length === 0) continue;
      const type = direction === 'ingress' ? 'Ingress' : 'Egress';
      const says = `has ${direction} rules that do nothing, as policyTypes lacks ${type}.`;
      const hint = `Add ${type} to policyTypes, which isolates the pods for ${direction}, or remove the rules.`;
      yield [manifest, { rule: ignoredRules, field: ['spec', direction], says, hint }];
    }
  }
};
