import { listOf, quote } from '../../diagnostics/wording.js';
import { parsePort, rangesOf } from '../../net/ports.js';
import type { Enforcement } from '../flows/enforcement.js';
import { outsideIds, parseOutside, UnknownPeer, workloadsNamed, type OutsideQuery } from '../flows/peer-names.js';
import { translationsIn } from '../flows/service-ports.js';
import type { Slot } from '../peers/slots.js';
import { Access } from '../sets/access.js';
import { IdSet } from '../sets/id-set.js';
import { hopsOf, type Hop } from './hops.js';
import { remedyFor, type Remedy } from './remedy.js';
import { verdictOf, type Verdict } from './verdict.js';

/** A workload, or a peer outside. */
export type Endpoint = { readonly name: string } & (
  { readonly pod: Slot } | { readonly pod?: undefined; readonly query: OutsideQuery }
);

export interface Call {
  readonly from: Endpoint;
  readonly to: Endpoint;
  /** `Access.ALL` where no port was given. */
  readonly asked: Access;
  /** Undefined for an end that is not a pod, or whose cluster no manifest shows. */
  readonly egress: Verdict | undefined;
  readonly ingress: Verdict | undefined;
  /** False for pods of two clusters that share no mesh. */
  readonly isConnected: boolean;
  /** What passes at both ends. */
  readonly access: Access;
}

export interface Explanation extends Call {
  readonly notes: readonly string[];
  readonly remedy: Remedy | undefined;
  /** Empty unless the call crosses clusters. */
  readonly hops: readonly Hop[];
}

function outsideEnd(text: string): Endpoint | undefined {
  const query = parseOutside(text);
  return query && { name: query.type === 'addresses' ? `cidr:${query.range.text}` : text, query };
}

function podEnd(text: string, candidates: readonly Slot[], other: readonly Slot[]): Endpoint {
  // Beside an end that is in one cluster, a name without a cluster means the instance in the same one.
  const near = other.length === 1 ? candidates.filter(({ cluster }) => cluster === other[0]?.cluster) : [];
  const [pod, ...rest] =
    near.length === 1 && new Set(candidates.map((each) => `${each.namespace}/${each.workload}`)).size === 1
      ? near
      : candidates;
  if (pod && rest.length === 0) return { name: pod.name, pod };
  throw new UnknownPeer(
    `${quote(text)} could mean several workloads.`,
    `Name one of: ${listOf(
      candidates.map(({ name }) => name),
      8,
    )}.`,
  );
}

function endsOf(texts: readonly [string, string], { universe }: Enforcement): [Endpoint, Endpoint] {
  const [from = [], to = []] = texts.map((text) => (parseOutside(text) ? [] : workloadsNamed(text, universe)));
  if (from.length + to.length === 0)
    throw new UnknownPeer('Neither end is a pod, so no policy applies.', 'Name a workload as one of them.');
  return [outsideEnd(texts[0]) ?? podEnd(texts[0], from, to), outsideEnd(texts[1]) ?? podEnd(texts[1], to, from)];
}

function accessOf(port: string | undefined, to: Endpoint, { population }: Enforcement): Access {
  if (port === undefined) return Access.ALL;
  const numbered = parsePort(
    /^\d+$/.test(port) ? Number(port) : port.replace(/^\w+\//, (protocol) => protocol.toUpperCase()),
  );
  if (numbered) return Access.ports(rangesOf(numbered));
  const named = (to.pod && population.podAt(to.pod.id)?.ports.filter(({ name }) => name !== undefined)) ?? [];
  const found = named.find(({ name }) => name === port);
  if (found) return Access.port(found.port, found.protocol);
  const names = named.length > 0 ? `, or one of: ${listOf(named.map(({ name }) => name ?? ''))}` : '';
  throw new UnknownPeer(
    `${quote(port)} is not a port of ${to.name}.`,
    `Write it like 8080, UDP/53 or TCP/5000-5010${names}.`,
  );
}

function callBetween(from: Endpoint, to: Endpoint, asked: Access, enforcement: Enforcement): Call {
  const { universe, population } = enforcement;
  const verdictAt = ({ pod }: Endpoint, direction: 'ingress' | 'egress', other: Endpoint): Verdict | undefined => {
    const cluster = pod && population.clusterNamed(pod.cluster);
    if (!pod || !cluster) return undefined;
    const peers = other.pod ? IdSet.of([other.pod.id]) : outsideIds(other.query, cluster, universe);
    if (peers.isEmpty)
      throw new UnknownPeer(
        `Without Cilium, ${other.name} is known only by its address, which the manifests do not give.`,
        'Give the address.',
      );
    return verdictOf(enforcement, pod, direction, peers, asked);
  };
  const isConnected = !from.pod || !to.pod || population.reachOf(from.pod.cluster).has(to.pod.id);
  const [egress, ingress] = isConnected ? [verdictAt(from, 'egress', to), verdictAt(to, 'ingress', from)] : [];
  const access = isConnected ? (egress?.access ?? asked).intersect(ingress?.access ?? asked) : Access.NONE;
  return { from, to, asked, egress, ingress, isConnected, access };
}

function servicePortNotes({ to, asked }: Call, { population }: Enforcement): string[] {
  const translations = (to.pod && translationsIn(population).get(to.pod.id)) ?? [];
  return translations
    .filter(({ port }) => Access.port(port.port, port.protocol) === asked)
    .slice(0, 1)
    .map(
      ({ service, port, target }) =>
        `${port.port} is the port of the Service ${quote(service.name)}. Policy sees the pod's port: ask again with --port ${port.protocol}/${target}.`,
    );
}

function notesOn({ from, to, access }: Call, { population, universe }: Enforcement): string[] {
  const unseen = [from, to].filter(({ pod }) => pod && !population.clusterNamed(pod.cluster));
  const assumed = [from, to].filter(
    ({ pod }) => pod && universe.shown.has(pod.id) && !population.podAt(pod.id)?.manifest,
  );
  return [
    ...unseen.map(({ name }) => `No manifest shows the cluster of ${name}, so its half is not known.`),
    ...assumed.map(
      ({ name }) => `No manifest shows the pods of ${name}. They are taken to have exactly the labels of its selector.`,
    ),
    ...(from.pod && from.pod.id === to.pod?.id && access.isEmpty
      ? ['This is about two replicas. A pod can always reach itself.']
      : []),
  ];
}

/** Throws an `UnknownPeer` for an end or a port that cannot be made out. */
export function explain(
  enforcement: Enforcement,
  texts: readonly [from: string, to: string],
  port: string | undefined,
): Explanation {
  const { universe } = enforcement;
  const [from, to] = endsOf(texts, enforcement);
  const asked = accessOf(port, to, enforcement);
  const kindsOf = (end: Endpoint): Endpoint[] => [
    end,
    ...[...universe.inZone('variant')]
      .map((id) => universe.slot(id))
      .flatMap((pod) => (pod.parent === end.pod?.id ? [{ name: end.name, pod }] : [])),
  ];
  // As in a listing, a workload can do whatever any of its pods can.
  const calls = kindsOf(from).flatMap((caller) =>
    kindsOf(to).map((callee) => callBetween(caller, callee, asked, enforcement)),
  );
  const passing = calls.filter(({ access }) => !access.isEmpty);
  const call = passing[0] ?? callBetween(from, to, asked, enforcement);
  const differing =
    new Set(calls.map(({ access }) => access)).size > 1
      ? ['The pods of one end differ in their labels or ports, and this holds for only some of them.']
      : [];
  const servicePorts = servicePortNotes(call, enforcement);
  return {
    ...call,
    notes: [...servicePorts, ...notesOn(call, enforcement), ...differing],
    remedy: call.access.isEmpty && servicePorts.length === 0 ? remedyFor(call, enforcement.population) : undefined,
    hops: hopsOf(call, enforcement.population),
  };
}
