import { getOrAdd } from '../../util/collections.js';
import type { Cluster } from '../fleet/cluster.js';
import { equals, isPositive, keyOf, type Requirement, type Selector } from '../policy/selector.js';
import { IdSet } from '../sets/id-set.js';
import { HOME, isSamePlace, placeTraitsOf, visitOwnTraits, type ClusterName, type Member } from './members.js';

/** The pods that have one value of a trait. The set is made when it is first asked for. */
interface Holders {
  readonly ids: number[];
  set: IdSet | undefined;
}

/** Finds the pods that a selector matches, without trying each one. A pod's id is its place in the list. */
export class PodIndex {
  readonly all: IdSet;
  private readonly byTrait = new Map<string, Map<string, Holders>>();
  private readonly withAnyValue = new Map<string, IdSet>();
  private readonly anywhere = new Map<string, IdSet>();
  private readonly byCluster = new Map<ClusterName, Map<string, IdSet>>();

  constructor(members: readonly (Member | undefined)[], clusters: ReadonlyMap<ClusterName, Cluster>) {
    const ids: number[] = [];
    let previous: Member | undefined;
    let ofPlace: Holders[] = [];
    members.forEach((member, id) => {
      if (!member) return;
      const cluster = clusters.get(member.cluster);
      if (!previous || !isSamePlace(previous, member)) {
        ofPlace = Array.from(placeTraitsOf(member, cluster), ([trait, value]) => this.holdersOf(trait, value));
      }
      previous = member;
      ids.push(id);
      for (const holders of ofPlace) holders.ids.push(id);
      visitOwnTraits(member, cluster, (trait, value) => this.holdersOf(trait, value).ids.push(id));
    });
    this.all = IdSet.of(ids);
  }

  /** In any cluster. */
  select(selector: Selector): IdSet {
    return getOrAdd(this.anywhere, keyOf(selector), () => this.find(selector));
  }

  selectIn(cluster: ClusterName, selector: Selector): IdSet {
    const selections = getOrAdd(this.byCluster, cluster, () => new Map<string, IdSet>());
    return getOrAdd(selections, keyOf(selector), () => this.find([...selector, equals(HOME, cluster ?? '')]));
  }

  private holdersOf(trait: string, value: string): Holders {
    const byValue = getOrAdd(this.byTrait, trait, () => new Map<string, Holders>());
    return getOrAdd(byValue, value, () => ({ ids: [], set: undefined }));
  }

  private find(selector: Selector): IdSet {
    const wanted = selector.filter(isPositive).map((each) => this.having(each));
    // Starting from the narrowest keeps every step small.
    let found = wanted.reduce((least, set) => (set.size < least.size ? set : least), wanted[0] ?? this.all);
    for (const set of wanted) found = found.intersect(set);
    for (const each of selector) if (!isPositive(each)) found = found.subtract(this.having(each));
    return found;
  }

  /** The pods whose trait has one of the values, or any value if none is given. */
  private having({ trait, values }: Requirement): IdSet {
    const byValue = this.byTrait.get(trait);
    if (!byValue) return IdSet.EMPTY;
    if (values.length === 0) {
      return getOrAdd(this.withAnyValue, trait, () => IdSet.of([...byValue.values()].flatMap(({ ids }) => ids)));
    }
    return IdSet.union(
      values.map((value) => {
        const holders = byValue.get(value);
        return holders ? (holders.set ??= IdSet.of(holders.ids)) : IdSet.EMPTY;
      }),
    );
  }
}
