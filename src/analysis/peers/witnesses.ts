import { sortedBy, sortedUnique } from '../../util/collections.js';
import type { Cluster } from '../fleet/cluster.js';
import { ciliumNameOf, type Fleet } from '../fleet/fleet.js';
import { ANY } from '../fleet/workloads.js';
import { carries, type LabelMap } from '../labels.js';
import * as on from '../policy/selector.js';
import type { Selector } from '../policy/selector.js';
import type { PodsPeer } from '../policy/types.js';
import { HOME, standIn, traitsOf, type ClusterName, type Member } from './members.js';
import { PodIndex } from './pod-index.js';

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

type Asked = Pick<PodsPeer, 'selector' | 'isLocal'>;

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

function askedIn({ policies }: Cluster): Asked[] {
  const asked: Asked[] = policies.flatMap(({ subject, rules }) => [
    { selector: subject, isLocal: true },
    ...rules.flatMap(({ peers }) => peers.filter((peer) => peer.type === 'pods')),
  ]);
  return [...new Map(asked.map((each) => [`${each.isLocal} ${on.keyOf(each.selector)}`, each])).values()];
}

/** Every cluster has a resolver, whether or not its manifests show it. */
function unseenResolver({ name, resolver, pods }: Cluster): Member[] {
  const { namespace, labels, port } = resolver;
  if (pods.some((pod) => pod.namespace === namespace && carries(pod.labels, labels))) return [];
  const ports = [
    { name: 'dns', protocol: 'UDP', port },
    { name: 'dns-tcp', protocol: 'TCP', port },
  ] as const;
  return [{ cluster: name, pod: { namespace, name: ANY, labels, ports } }];
}

export function unseenIn(fleet: Fleet, isKnown: IsKnown | undefined): Unseen {
  const { clusters, reach } = fleet;
  const byName = new Map(clusters.map((cluster) => [cluster.name, cluster]));
  const taken = new Set(clusters.flatMap((cluster) => [cluster.name, ciliumNameOf(cluster)]));
  const resolvers = clusters.flatMap(unseenResolver);
  const visible = clusters.flatMap(({ name, pods, namespaces }) => [
    // These come first, so that the namespace that fits a witness does not depend on the order of the manifests.
    ...sortedUnique(namespaces.keys()).map((namespace) => standIn(name, namespace)),
    ...pods.map((pod) => ({ cluster: name, pod })),
  ]);
  const members = [...visible, ...resolvers];
  const index = new PodIndex(members.map((member) => traitsOf(member, byName.get(member.cluster))));
  const matchIn = (cluster: ClusterName, selector: Selector): Member | undefined =>
    members[index.select([...selector, on.equals(HOME, cluster ?? '')]).first ?? -1];

  function witnessOf(way: LabelMap, { selector }: Asked, cluster: ClusterName): Member {
    const [named, namespaceLabels] = [way.get(on.NAMESPACE) ?? ANY, labelsIn(way, on.NAMESPACE_LABEL)];
    const ofNamespace = selector.filter(({ trait }) => trait.startsWith(on.NAMESPACE_LABEL));
    const fitting = named === ANY && namespaceLabels.size > 0 && !isKnown ? matchIn(cluster, ofNamespace) : undefined;
    const namespace = fitting?.pod.namespace ?? named;
    const pod = { namespace, name: ANY, labels: labelsIn(way, on.POD_LABEL), account: way.get(on.ACCOUNT), ports: [] };
    return { cluster, pod, namespaceLabels: namespace === ANY ? namespaceLabels : undefined };
  }

  const witnesses = [...resolvers];
  const strangers: [ClusterName, string][] = [];
  for (const cluster of clusters) {
    for (const asked of askedIn(cluster)) {
      const ofCluster = asked.selector.filter(({ trait }) => trait === on.CLUSTER);
      const rest = asked.selector.filter(({ trait }) => trait !== on.CLUSTER);
      const unknown = asked.isLocal
        ? []
        : (on.valuesOf(ofCluster, on.CLUSTER) ?? []).filter((name) => !taken.has(name));
      const known = (asked.isLocal ? [cluster] : (reach.get(cluster) ?? []))
        .filter((each) => on.satisfies(new Map([[on.CLUSTER, ciliumNameOf(each) ?? '']]), ofCluster))
        .map(({ name }) => name);
      for (const name of unknown) strangers.push([cluster.name, name]);

      for (const way of waysToSatisfy(rest)) {
        const narrowed = [
          ...rest,
          ...[...way].flatMap(([trait, value]) => (value === ANY ? [] : [on.equals(trait, value)])),
        ];
        const seen = known.filter((name) => matchIn(name, narrowed));
        const lacking = isKnown || seen.length === 0 ? [...known, ...unknown] : unknown;
        for (const witness of lacking.map((name) => witnessOf(way, asked, name))) {
          if (!(seen.includes(witness.cluster) && isKnown?.(witness))) witnesses.push(witness);
        }
      }
    }
  }
  return { witnesses, strangers };
}
