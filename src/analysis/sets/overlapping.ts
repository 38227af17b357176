import { getOrAdd } from '../../util/collections.js';
import type { IdSet } from './id-set.js';

const FEW = 16;

interface HasPeers {
  readonly peers: IdSet;
}

/** Places in a list: of the items with few peers by each of those, and of the others. */
interface Lookup {
  readonly byPeer: ReadonlyMap<number, readonly number[]>;
  readonly wide: readonly number[];
}

/** A list is indexed when it is asked for the second time, since most are asked once. */
const LOOKUPS = new WeakMap<readonly HasPeers[], Lookup | 'asked'>();

function lookupOf(items: readonly HasPeers[]): Lookup {
  const byPeer = new Map<number, number[]>();
  const wide: number[] = [];
  for (const [place, { peers }] of items.entries()) {
    if (peers.size > FEW) wide.push(place);
    else for (const id of peers) getOrAdd(byPeer, id, () => []).push(place);
  }
  return { byPeer, wide };
}

/** The items that have any of `peers`, in order. A hub has an item for each of its callers, and is asked about each. */
export function overlapping<Item extends HasPeers>(items: readonly Item[], peers: IdSet): Item[] {
  const isHit = (item: Item): boolean => item.peers.overlaps(peers);
  if (items.length <= FEW || peers.size > FEW) return items.filter(isHit);
  const known = LOOKUPS.get(items);
  const lookup = known === 'asked' ? lookupOf(items) : known;
  LOOKUPS.set(items, lookup ?? 'asked');
  if (!lookup) return items.filter(isHit);
  const places = new Set([...lookup.wide, ...[...peers].flatMap((id) => lookup.byPeer.get(id) ?? [])]);
  return [...places]
    .sort((a, b) => a - b)
    .flatMap((place) => items[place] ?? [])
    .filter(isHit);
}
