import type { IdSet } from './id-set.js';

/** One item on top of those that came before it. */
interface Pile<Item> {
  readonly top: Item;
  readonly below: Pile<Item> | undefined;
  /** The last pile that was built on this one. */
  above: Pile<Item> | undefined;
  items: readonly Item[] | undefined;
}

const NOTHING: readonly never[] = [];

/** What has been given to each pod. Pods that were given the same get the very same list, which can then key a memo. */
export class Piles<Item extends object> {
  private readonly byId: (Pile<Item> | undefined)[];

  /** `size` is the number of pods. */
  constructor(size: number) {
    this.byId = new Array<Pile<Item> | undefined>(size).fill(undefined);
  }

  /** Each item may be given once. */
  give(ids: IdSet, top: Item): void {
    const alone: Pile<Item> = { top, below: undefined, above: undefined, items: undefined };
    for (const [start, end] of ids.runs()) {
      for (let id = start; id < end; id++) {
        const below = this.byId[id];
        if (below && below.above?.top !== top) below.above = { top, below, above: undefined, items: undefined };
        this.byId[id] = below?.above ?? alone;
      }
    }
  }

  /** In the order in which they were given. */
  of(id: number): readonly Item[] {
    const pile = this.byId[id];
    if (!pile) return NOTHING;
    if (pile.items) return pile.items;
    const items: Item[] = [];
    for (let each: Pile<Item> | undefined = pile; each; each = each.below) items.push(each.top);
    return (pile.items = items.toReversed());
  }
}
