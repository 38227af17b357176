import { groupBy, sortedBy } from '../../util/collections.js';
import { ciliumNameOf } from '../fleet/fleet.js';
import { ANY } from '../fleet/workloads.js';
import { carries, labelsAt, type LabelMap } from '../labels.js';
import * as on from '../policy/selector.js';
import type { Selector } from '../policy/selector.js';
import type { Census } from './census.js';
import type { ClusterName, Member } from './members.js';
import { keyOfUse, rewritingOf, usesIn, type Use } from './rewritten.js';

// A stand-in has no labels, so a rule for labels that no visible pod has would vanish from every result. Each such
// selector gets a witness: a stand-in with just the labels that it asks for.

/** Whether pods like this are accounted for. Given this, a selector gets a witness even where it matches visible pods. */
export type IsKnown = (witness: Member) => boolean;

export interface Unseen {
  readonly witnesses: readonly Member[];
  /** Clusters that a policy names and no manifest shows, with the cluster that names each. */
  readonly strangers: readonly (readonly [from: ClusterName, stranger: string])[];
}

const MOST_WITNESSES_OF_A_SELECTOR = 1000;

/** Each costs a look in every row, so a change that rewrites more selectors than this shows only the first. */
const MOST_REWRITTEN = 200;

/** Each least set of traits that satisfies `selector`. */
function waysToSatisfy(selector: Selector): LabelMap[] {
  let ways: [string, string][][] = [[]];
  for (const trait of new Set(selector.filter(on.isPositive).map((each) => each.trait))) {
    const values = (on.valuesOf(selector, trait) ?? [ANY]).slice(
      0,
      Math.ceil(MOST_WITNESSES_OF_A_SELECTOR / ways.length),
    );
    ways = ways.flatMap((way) => values.map((value): [string, string][] => [...way, [trait, value]]));
  }
  const complete = (way: LabelMap): LabelMap => new Map([[on.NAMESPACE, ANY], [on.ACCOUNT, ANY], ...way]);
  return ways.map((way) => new Map(way)).filter((way) => on.satisfies(complete(way), selector));
}

function labelsIn(way: LabelMap, prefix: string): LabelMap {
  const labels = [...way].filter(([trait]) => trait.startsWith(prefix) && trait !== on.NAMESPACE);
  return new Map(sortedBy(labels, ([trait]) => trait).map(([trait, value]) => [trait.slice(prefix.length), value]));
}

function witnessOf(way: LabelMap, cluster: ClusterName, namespace: string = way.get(on.NAMESPACE) ?? ANY): Member {
  const pod = { namespace, name: ANY, labels: labelsIn(way, on.POD_LABEL), account: way.get(on.ACCOUNT), ports: [] };
  return { cluster, pod, namespaceLabels: namespace === ANY ? labelsIn(way, on.NAMESPACE_LABEL) : undefined };
}

/** A visible namespace that has the labels which a selector asks for is the likeliest place for its pods. */
function placedWitness(way: LabelMap, selector: Selector, cluster: ClusterName, census: Census): Member {
  const isPlaced = way.has(on.NAMESPACE) && way.get(on.NAMESPACE) !== ANY;
  if (isPlaced || labelsIn(way, on.NAMESPACE_LABEL).size === 0) return witnessOf(way, cluster);
  const ofNamespace = selector.filter(({ trait }) => trait.startsWith(on.NAMESPACE_LABEL));
  return witnessOf(way, cluster, census.firstMatch(cluster, ofNamespace)?.pod.namespace);
}

/** Whether a workload would count the witness among its own pods. */
function belongsTo(witness: Member, { cluster, pod }: Member): boolean {
  const selector = labelsAt(pod.manifest?.body, 'spec', 'selector', 'matchLabels');
  const isBeside = witness.cluster === cluster && witness.pod.namespace === pod.namespace;
  return isBeside && carries(witness.pod.labels, selector.size > 0 ? selector : pod.labels);
}

export interface WitnessOptions {
  readonly isKnown?: IsKnown;
  /** The fleet that this one is compared with. */
  readonly other?: Census;
}

export function unseenIn(census: Census, { isKnown, other }: WitnessOptions): Unseen {
  const { clusters, reach } = census.fleet;
  const taken = new Set(clusters.flatMap((cluster) => [cluster.name, ciliumNameOf(cluster)]));
  const rewriting = other && rewritingOf(census, other);
  let rewritten = 0;

  function witnessesFor(way: LabelMap, use: Use, isNew: boolean, known: readonly ClusterName[]): Member[] {
    const { selector } = use;
    const narrowed = [
      ...selector,
      ...[...way].flatMap(([trait, value]) => (value === ANY ? [] : [on.equals(trait, value)])),
    ];
    const matches = known.flatMap((name) => census.firstMatch(name, narrowed) ?? []);
    if (isKnown) {
      const isSeen = (witness: Member): boolean => matches.some(({ cluster }) => cluster === witness.cluster);
      return known.map((name) => witnessOf(way, name)).filter((witness) => !(isSeen(witness) && isKnown(witness)));
    }
    if (matches.length === 0) return known.map((name) => placedWitness(way, selector, name, census));
    // A selector can widen and still match the same visible pods. Where those come or go, they tell the change.
    const lasting =
      isNew && rewritten < MOST_REWRITTEN
        ? matches.filter(({ cluster }) => rewriting?.wasNamed(use, cluster, narrowed))
        : [];
    return (lasting.length > 0 ? known : []).flatMap((name) => {
      const [witness, like] = [witnessOf(way, name), lasting.find(({ cluster }) => cluster === name) ?? lasting[0]];
      if (!like || belongsTo(witness, like)) return [];
      rewritten++;
      return [{ ...witness, like, pod: { ...witness.pod, ports: like.pod.ports } }];
    });
  }

  const witnesses = [...census.resolvers];
  const strangers: [ClusterName, string][] = [];
  for (const cluster of clusters) {
    for (const uses of groupBy(usesIn(cluster), keyOfUse).values()) {
      const [asked] = uses;
      const isNew = uses.some((use) => rewriting?.isNew(use, cluster.name));
      const ofCluster = asked.selector.filter(({ trait }) => trait === on.CLUSTER);
      const selector = asked.selector.filter(({ trait }) => trait !== on.CLUSTER);
      const unknown = asked.isLocal
        ? []
        : (on.valuesOf(ofCluster, on.CLUSTER) ?? []).filter((name) => !taken.has(name));
      const known = (asked.isLocal ? [cluster] : (reach.get(cluster) ?? []))
        .filter((each) => on.satisfies(new Map([[on.CLUSTER, ciliumNameOf(each) ?? '']]), ofCluster))
        .map(({ name }) => name);
      for (const name of unknown) strangers.push([cluster.name, name]);
      for (const way of waysToSatisfy(selector)) {
        witnesses.push(
          ...witnessesFor(way, { ...asked, selector }, isNew, known),
          ...unknown.map((name) => witnessOf(way, name)),
        );
      }
    }
  }
  return { witnesses, strangers };
}
