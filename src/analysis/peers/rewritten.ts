import { getOrAdd, groupBy } from '../../util/collections.js';
import type { Cluster } from '../fleet/cluster.js';
import { isAboutPod, keyOf, type Selector } from '../policy/selector.js';
import type { Policy } from '../policy/types.js';
import type { IdSet } from '../sets/id-set.js';
import type { Census } from './census.js';
import type { ClusterName } from './members.js';

/** A selector where a policy uses it. */
export interface Use {
  readonly selector: Selector;
  readonly isLocal: boolean;
  readonly role: 'subject' | 'peer';
  readonly policy: Policy;
}

export function usesIn({ policies }: Cluster): Use[] {
  return policies.flatMap((policy): Use[] => [
    { selector: policy.subject, isLocal: true, role: 'subject', policy },
    ...policy.rules.flatMap(({ peers }) =>
      peers.flatMap((peer): Use[] =>
        peer.type === 'pods' ? [{ selector: peer.selector, isLocal: peer.isLocal, role: 'peer', policy }] : [],
      ),
    ),
  ]);
}

export function keyOfUse({ selector, isLocal, role }: Use): string {
  return `${role} ${isLocal} ${keyOf(selector)}`;
}

/** Tells the selectors that name, in new words, pods that the other fleet names too. Only those can widen unseen. */
export interface Rewriting {
  isNew(use: Use, cluster: ClusterName): boolean;
  /** `narrowed` is one way to satisfy the use's selector. */
  wasNamed(use: Use, cluster: ClusterName, narrowed: Selector): boolean;
}

export function rewritingOf(own: Census, other: Census): Rewriting {
  const bodiesOf = ({ fleet }: Census): Set<unknown> =>
    new Set(fleet.clusters.flatMap(({ policies }) => policies.map(({ manifest }) => manifest.body)));
  const [ownBodies, otherBodies] = [bodiesOf(own), bodiesOf(other)];
  const theirs = other.fleet.clusters.flatMap((cluster) =>
    usesIn(cluster).map((use) => ({ use, cluster: cluster.name })),
  );
  const kept = new Set(
    theirs.flatMap(({ use, cluster }) =>
      ownBodies.has(use.policy.manifest.body) ? [] : [`${cluster} ${keyOfUse(use)}`],
    ),
  );
  // A rule for a whole namespace names every pod in it, and is no earlier wording of a rule for some.
  const sortOf = ({ role, selector }: Use): string => `${role} ${selector.some(isAboutPod)}`;
  const bySort = groupBy(theirs, ({ use }) => sortOf(use));
  const named = new Map<string, IdSet>();
  return {
    isNew: (use, cluster) => !otherBodies.has(use.policy.manifest.body) && !kept.has(`${cluster} ${keyOfUse(use)}`),
    wasNamed: (use, cluster, narrowed) => {
      const pods = getOrAdd(named, sortOf(use), () =>
        other.matchingAny(bySort.get(sortOf(use))?.map((each) => each.use.selector) ?? []),
      );
      return other.matching(cluster, narrowed).overlaps(pods);
    },
  };
}
