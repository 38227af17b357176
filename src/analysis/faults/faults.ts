import type { Enforcement } from '../flows/enforcement.js';
import type { Relation } from '../flows/relation.js';
import type { Notice } from '../input/types.js';
import { noticeOn } from '../notices.js';
import { misplacedAddresses } from './addresses.js';
import { misaimedRules, unexportedServices } from './cluster-set.js';
import { blockedDns, unwatchedNames } from './dns.js';
import { halfFlows } from './half-flows.js';
import { rulesOutsideTypes } from './ignored-rules.js';
import type { FaultFinder } from './scene.js';
import { unmatchedSelectors } from './selectors.js';
import { servicePorts, unknownPortNames } from './service-ports.js';

const FINDERS: readonly FaultFinder[] = [
  halfFlows,
  blockedDns,
  unwatchedNames,
  servicePorts,
  unknownPortNames,
  unmatchedSelectors,
  misplacedAddresses,
  misaimedRules,
  unexportedServices,
  rulesOutsideTypes,
];

/** Policy that is valid and does not do what it was written for. */
export function faultsIn(enforcement: Enforcement, connectivity: Relation): Notice[] {
  return enforcement.population.fleet.clusters.flatMap((cluster) => {
    const own = new Set(cluster.policies);
    const allowances = enforcement.grants.filter(({ policy, rule }) => own.has(policy) && !rule.denies);
    const scene = { cluster, enforcement, connectivity, allowances };
    return FINDERS.flatMap((find) =>
      Array.from(find(scene), ([manifest, remark]) => noticeOn(manifest, cluster.name, remark)),
    );
  });
}
