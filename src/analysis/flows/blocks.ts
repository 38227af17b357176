import { getOrAdd, groupBy } from '../../util/collections.js';
import type { Access } from '../sets/access.js';
import { IdSet } from '../sets/id-set.js';
import type { Row } from '../sets/row.js';
import type { Listing } from './listing.js';
import { foldOutside } from './outside-groups.js';
import type { OutsidePeer } from './outside-names.js';
import { outsideParty, Parties, type Folding, type Party } from './parties.js';

/** Every member of one party reaches every member of the other, unless a label says "nearly". Blocks may overlap. */
export interface Block {
  readonly from: Party;
  readonly to: Party;
  readonly access: Access;
}

interface Reach {
  party: Party;
  access: Access;
}

interface Bundle extends Reach {
  readonly isInbound: boolean;
  readonly pods: number[];
}

/** A row in words. A party that a wider one covers is left out. */
function reachOf(row: Row, parties: Parties): Reach[] {
  const reaches = new Map<string, Reach>();
  for (const { peers, access } of row) {
    for (const party of parties.of(peers)) {
      const reach = getOrAdd(reaches, party.ids.key, () => ({ party, access }));
      reach.access = reach.access.union(access);
    }
  }
  const groups = [...reaches.values()].filter(({ party }) => party.ids.size > 1);
  const isCovered = (inner: Reach): boolean =>
    groups.some(
      (outer) =>
        outer !== inner &&
        inner.party.ids.subtract(outer.party.ids).isEmpty &&
        inner.access.subtract(outer.access).isEmpty,
    );
  return [...reaches.values()].filter((reach) => !isCovered(reach));
}

/** Gathers the pods that have the same access with the same party. */
function bundlesOf(listing: Listing, parties: Parties, isFolded: boolean): Bundle[] {
  const bundles = new Map<string, Bundle>();
  const add = (pod: number, isInbound: boolean, { party, access }: Reach): void => {
    const bundle = getOrAdd(bundles, `${isInbound} ${party.key} ${access.key}`, () => ({
      party,
      access,
      isInbound,
      pods: [],
    }));
    if (party.looseLabel && party.ids.key !== bundle.party.ids.key)
      bundle.party = { ...party, label: party.looseLabel };
    if (bundle.pods.at(-1) !== pod) bundle.pods.push(pod);
  };
  const outside = (peers: readonly OutsidePeer[]): Reach[] =>
    (isFolded ? foldOutside(peers) : peers).map((peer) => ({ party: outsideParty(peer), access: peer.access }));

  for (const pod of listing.universe.slots) {
    for (const reach of outside(listing.outsideOf(pod, 'inbound'))) add(pod.id, true, reach);
    for (const reach of reachOf(listing.calleesOf(pod), parties)) add(pod.id, false, reach);
    for (const reach of outside(listing.outsideOf(pod, 'outbound'))) add(pod.id, false, reach);
  }
  return [...bundles.values()];
}

/** The flows of a listing, with uniform groups folded. `present` is the pods that count towards a group. */
export function blocksOf(listing: Listing, present: IdSet, folding: Folding): Block[] {
  const parties = new Parties(listing.universe, present, folding);
  const bundles = bundlesOf(listing, parties, Number.isFinite(folding.leastGroup)).map((each) => ({
    ...each,
    ids: IdSet.of(each.pods),
  }));
  const isSingle = ({ ids, isOutside }: Party): boolean => !isOutside && ids.size === 1;

  const blocks = [
    ...groupBy(
      bundles,
      ({ isInbound, ids, access, party }) => `${isInbound} ${ids.key} ${access.key} ${isSingle(party)}`,
    ).values(),
  ].flatMap((alike) => {
    const [{ ids, access, isInbound, party }] = alike;
    const [own, others] = [parties.of(ids), alike.map((each) => each.party)];
    // Two groups that only labels define would otherwise take a line for each pair.
    if (isSingle(party) && own.length > 1 && others.length > 1 && own.length * others.length > folding.mostParties) {
      return [{ from: parties.several(ids), to: parties.several(IdSet.union(others.map((each) => each.ids))), access }];
    }
    return own.flatMap((pods) =>
      others.map((other) => (isInbound ? { from: other, to: pods, access } : { from: pods, to: other, access })),
    );
  });
  const isSelf = ({ from, to }: Block): boolean => isSingle(from) && from.key === to.key;
  return blocks
    .filter((block) => !(listing.hidesSelf && isSelf(block)))
    .sort(
      (a, b) =>
        Number(b.from.isOutside) - Number(a.from.isOutside) ||
        firstOf(a.from) - firstOf(b.from) ||
        firstOf(a.to) - firstOf(b.to),
    );
}

function firstOf({ ids }: Party): number {
  return ids.first ?? 0;
}
