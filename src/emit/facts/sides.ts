import { comparedUnder, namespaceAppliedBy } from '../../differences/layers.js';
import { memberOf } from '../../differences/members.js';
import { isPolicy } from '../../differences/policy.js';
import type { Item, Member } from '../../differences/types.js';
import type { Placement } from '../../plan/types.js';
import { groupBy } from '../../util/collections.js';
import type { ClusterOutput } from '../emit.js';
import { factsOf } from '../facts.js';
import { entriesOf, type Entry } from '../layer.js';
import { groupOf } from '../objects.js';
import type { Written } from './written.js';

/** One cluster's objects, sorted as `drift` will sort them. */
export interface Side {
  readonly member: Member;
  readonly byNamespace: ReadonlyMap<string | undefined, readonly Written[]>;
}

function itemOf({ object }: Entry): Item {
  const { name, namespace } = object.metadata;
  return { group: groupOf(object), kind: object.kind, name, namespace, body: object };
}

/** `shared` are the namespaces that the cluster shares with another. */
export function sideOf(output: ClusterOutput, shared: ReadonlySet<string>): Side {
  const { cluster, plan, placements, layers, roots, entries } = output;
  const member = memberOf(
    cluster.name,
    new Map(factsOf(output).map(({ key, value }) => [key, value])),
    entries.map(itemOf),
  );
  const placementOf = new Map<string | undefined, Placement>(placements.map((each) => [each.namespace.name, each]));
  const writtenIn = (home: string | undefined, own: readonly Entry[]): Written[] => {
    const placement = placementOf.get(home);
    const policies = new Map(placement && plan.policiesIn(placement).map((policy) => [policy.name, policy]));
    return own.map((entry) => {
      const [item, { app, origin }] = [itemOf(entry), entry];
      const policy = origin === 'compiler' && isPolicy(item) ? policies.get(item.name) : undefined;
      return { app, origin, policy, home: placement?.namespace, cluster, ...item };
    });
  };
  const written = (): Written[] => [
    ...roots.flatMap((file) => file.entries).flatMap((entry) => writtenIn(namespaceAppliedBy(itemOf(entry)), [entry])),
    ...layers.flatMap((layer) =>
      writtenIn(layer.section === 'namespaces' ? layer.name : undefined, entriesOf([layer])),
    ),
  ];
  const byNamespace = groupBy(shared.size > 0 ? written() : [], (item) => comparedUnder(item, item.home?.name, shared));
  return { member, byNamespace };
}
