import { closest, listOf, quote } from '../../diagnostics/wording.js';
import { cidrsOf } from '../../net/addresses.js';
import { sortedUnique } from '../../util/collections.js';
import type { Cluster } from '../fleet/cluster.js';
import { ANY } from '../fleet/workloads.js';
import { labelsAt } from '../labels.js';
import type { Population } from '../peers/population.js';
import type { Slot } from '../peers/slots.js';
import type { Universe } from '../peers/universe.js';
import { ENTITIES } from '../policy/cilium-peers.js';
import { matchesGlob } from '../policy/host-names.js';
import { podsLabelled } from '../policy/selector.js';
import type { PeerKind } from '../policy/types.js';
import { IdSet } from '../sets/id-set.js';

// Peers as people type them on the command line.

/** A name on the command line means no peer, or several where one is needed. */
export class UnknownPeer extends Error {
  constructor(
    message: string,
    readonly hint: string,
  ) {
    super(message);
  }
}

export type OutsideQuery = Exclude<PeerKind, { type: 'pods' | 'anyone' }> | { readonly type: 'world' };

/** Undefined for text that is meant to name pods. */
export function parseOutside(text: string): OutsideQuery | undefined {
  const [, kind, rest = text] = /^(cidr|fqdn|entity):(.*)$/s.exec(text) ?? [];
  const [range] = cidrsOf(rest);
  if (range && (kind ?? 'cidr') === 'cidr') return { type: 'addresses', range, except: [] };
  if (kind === 'fqdn' && /^[\w.*-]+$/.test(rest))
    return { type: 'fqdn', pattern: rest.toLowerCase().replace(/\.$/, '') };
  if (kind === 'entity' && rest === 'world') return { type: 'world' };
  if (kind === 'entity' && ENTITIES.some((name) => name === rest)) return { type: 'entity', name: rest };
  if (kind === undefined) return undefined;
  const forms = {
    cidr: 'cidr:192.0.2.0/24',
    fqdn: 'fqdn:api.example.org',
    entity: `entity: and one of ${listOf(['world', ...ENTITIES])}`,
  };
  throw new UnknownPeer(`${quote(text)} is not a peer.`, `Write ${forms[kind as keyof typeof forms]}.`);
}

/** The peers that the universe must tell apart for these queries. */
export function peersToTellApart(texts: readonly string[]): PeerKind[] {
  return texts.map(parseOutside).flatMap((query) => (query && query.type !== 'world' ? [query] : []));
}

/** What an outside peer comes to in one cluster. Without Cilium there are only addresses. */
export function outsideIds(query: OutsideQuery, cluster: Cluster, universe: Universe): IdSet {
  const [{ outside }, population] = [universe, universe.population(0)];
  const addresses = outside.addresses.intersect(outside.of(cluster));
  if (query.type === 'world') {
    const recorded =
      cluster.cilium || !population.fleet.snapshot.isGenerated
        ? IdSet.EMPTY
        : outside.worldOf(cluster, population.fleet);
    return recorded.isEmpty ? addresses : recorded;
  }
  if (query.type === 'addresses') return outside.within([query.range]);
  if (cluster.cilium) return outside.select(query);
  if (query.type === 'fqdn') return outsideIds({ type: 'world' }, cluster, universe);
  const ranges = { 'kube-apiserver': cluster.apiServer, host: cluster.nodeRanges, 'remote-node': cluster.nodeRanges };
  return outside.within(new Map(Object.entries(ranges)).get(query.name) ?? []);
}

/** An app of the source may have workloads of other names, so it is found by its selector. */
function appsNamed(parts: readonly string[], population: Population): IdSet {
  const [name, namespace, cluster] = parts.toReversed();
  return IdSet.union(
    population.fleet.clusters.flatMap((each) => {
      const labels = labelsAt(each.source.facts.get(`app/${namespace}/${name}`), 'selector');
      const isMeant = labels.size > 0 && (cluster === undefined || cluster === each.name);
      return isMeant ? [population.select(each.name, podsLabelled(namespace ?? '', labels))] : [];
    }),
  );
}

type Reading = readonly (keyof Pick<Slot, 'cluster' | 'namespace' | 'workload'>)[];

/** By the number of parts, in the order in which they are tried. */
const READINGS: readonly (readonly Reading[])[] = [
  [['namespace'], ['workload'], ['cluster']],
  [
    ['namespace', 'workload'],
    ['cluster', 'namespace'],
  ],
  [['cluster', 'namespace', 'workload']],
];

function unknown(text: string, { slots }: Universe): UnknownPeer {
  const names = sortedUnique(
    slots.flatMap(({ name, namespace, workload, zone }) =>
      zone === 'workload' ? [name, `${namespace}/${workload}`, namespace, workload] : [],
    ),
  );
  const meant = closest(text, [...names, 'entity:world']) ?? (text === 'world' ? 'entity:world' : undefined);
  const hint = meant
    ? `Did you mean ${quote(meant)}?`
    : 'Write [cluster/]namespace/name, an address, fqdn:NAME or entity:world.';
  return new UnknownPeer(`Nothing in the manifests is called ${quote(text)}.`, hint);
}

/** The pods that a pattern means. `*` matches any part of one name, the stand-ins included. */
export function podsMatching(text: string, universe: Universe): IdSet {
  const parts = text.split('/');
  for (const reading of READINGS[parts.length - 1] ?? []) {
    const found = universe.slots.filter((slot) =>
      reading.every((key, index) => matchesGlob(parts[index] ?? '', slot[key] ?? '')),
    );
    if (found.length > 0) return IdSet.of(found.map(({ id }) => id));
  }
  const apps = appsNamed(parts, universe.population(0));
  if (apps.isEmpty) throw unknown(text, universe);
  return apps;
}

/** The peers that any of the patterns means, in any cluster. */
export function peersMatching(texts: readonly string[], universe: Universe): IdSet {
  const population = universe.population(0);
  const sets = texts.flatMap((text) => {
    const query = parseOutside(text);
    return query
      ? population.fleet.clusters.map((cluster) => outsideIds(query, cluster, universe))
      : [podsMatching(text, universe)];
  });
  return IdSet.union(sets);
}

/** The workloads that a name could mean. Here `*` is the stand-in itself. */
export function workloadsNamed(text: string, universe: Universe): Slot[] {
  const isLiteral = (slot: Slot): boolean =>
    `/${slot.name}`.endsWith(`/${text}`) && slot.zone !== 'variant' && slot.selector === undefined;
  const exact = universe.slots.filter(isLiteral);
  if (exact.length > 0) return exact;
  const slots = [...podsMatching(text, universe)].map((id) => universe.slot(id));
  const workloads = slots.filter(({ zone }) => zone === 'workload');
  return workloads.length > 0
    ? workloads
    : slots.filter(({ workload, selector }) => workload === ANY && selector === undefined);
}
