import { getOrAdd } from '../../util/collections.js';
import type { Cluster } from '../fleet/cluster.js';
import { flatMapped } from '../lists.js';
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

function usesIn({ policies }: Pick<Cluster, 'policies'>): Use[] {
  const uses: Use[] = [];
  for (const policy of policies) {
    uses.push({ selector: policy.subject, isLocal: true, role: 'subject', policy });
    for (const { peers } of policy.rules) {
      for (const peer of peers) {
        if (peer.type === 'pods') uses.push({ selector: peer.selector, isLocal: peer.isLocal, role: 'peer', policy });
      }
    }
  }
  return uses;
}

function keyOfUse({ selector, isLocal, role }: Use): string {
  return `${role} ${isLocal} ${keyOf(selector)}`;
}

/** The uses with one `keyOfUse` each, in the order of their first. That key is too slow to make for every use. */
export function alikeUsesIn(cluster: Cluster): [Use, ...Use[]][] {
  const groups: [Use, ...Use[]][] = [];
  const bySelector = new Map<string, [Use, ...Use[]][]>();
  for (const use of usesIn(cluster)) {
    const own = getOrAdd(bySelector, keyOf(use.selector), () => []);
    const alike = own.find((group) => group[0].role === use.role && group[0].isLocal === use.isLocal);
    if (alike) alike.push(use);
    else {
      const group: [Use] = [use];
      own.push(group);
      groups.push(group);
    }
  }
  return groups;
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
  const kept = new Set<string>();
  for (const { name, policies } of other.fleet.clusters) {
    const changed = policies.filter(({ manifest }) => !ownBodies.has(manifest.body));
    for (const use of usesIn({ policies: changed })) kept.add(`${name} ${keyOfUse(use)}`);
  }
  // A rule for a whole namespace names every pod in it, and is no earlier wording of a rule for some.
  const sortOf = ({ role, selector }: Use): string => `${role} ${selector.some(isAboutPod)}`;
  const namedBy = (clusters: readonly Cluster[], sort: string): IdSet => {
    const uses = flatMapped(clusters, usesIn).filter((use) => sortOf(use) === sort);
    return other.matchingAny(uses.map(({ selector }) => selector));
  };
  const named = new Map<string, IdSet>();
  return {
    isNew: (use, cluster) => !otherBodies.has(use.policy.manifest.body) && !kept.has(`${cluster} ${keyOfUse(use)}`),
    wasNamed: (use, cluster, narrowed) => {
      const matches = other.matching(cluster, narrowed);
      if (matches.isEmpty) return false;
      // Nearly always a selector of the same cluster names them, and the others need not be looked up.
      const near = other.fleet.clusters.filter(({ name }) => name === cluster);
      return [near, other.fleet.clusters].some((clusters, scope) => {
        const pods = getOrAdd(named, `${sortOf(use)} ${scope === 0 ? `in ${cluster}` : 'anywhere'}`, () =>
          namedBy(clusters, sortOf(use)),
        );
        return matches.overlaps(pods);
      });
    },
  };
}
