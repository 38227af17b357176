import { getOrAdd } from '../../util/collections.js';
import type { LabelMap } from '../labels.js';
import { isPositive, keyOf, type Requirement, type Selector } from '../policy/selector.js';
import { IdSet } from '../sets/id-set.js';

/** Finds the pods that a selector matches, without trying each one. A pod's id is its place in the list. */
export class PodIndex {
  readonly all: IdSet;
  private readonly byTrait = new Map<string, Map<string, number[]>>();
  private readonly sets = new Map<readonly number[] | string, IdSet>();
  private readonly selections = new Map<string, IdSet>();

  constructor(pods: readonly (LabelMap | undefined)[]) {
    for (const [id, traits] of pods.entries()) {
      for (const [trait, value] of traits ?? []) {
        const byValue = getOrAdd(this.byTrait, trait, () => new Map<string, number[]>());
        getOrAdd(byValue, value, () => []).push(id);
      }
    }
    this.all = IdSet.of(pods.flatMap((traits, id) => (traits ? [id] : [])));
  }

  select(selector: Selector): IdSet {
    return getOrAdd(this.selections, keyOf(selector), () => {
      const wanted = selector.filter(isPositive).map((each) => this.having(each));
      const [narrowest = this.all, ...rest] = wanted.sort((a, b) => a.size - b.size);
      const found = rest.reduce((left, set) => left.intersect(set), narrowest);
      return selector
        .filter((each) => !isPositive(each))
        .reduce((left, each) => left.subtract(this.having(each)), found);
    });
  }

  /** The pods whose trait has one of the values, or any value if none is given. */
  private having({ trait, values }: Requirement): IdSet {
    const byValue = this.byTrait.get(trait) ?? new Map<string, number[]>();
    if (values.length === 0) return getOrAdd(this.sets, trait, () => IdSet.of([...byValue.values()].flat()));
    const lists = values.map((value) => byValue.get(value)).filter((ids) => ids !== undefined);
    return IdSet.union(lists.map((ids) => getOrAdd(this.sets, ids, () => IdSet.of(ids))));
  }
}
