import { BlockList, isIPv6 } from 'node:net';
import type { Json } from '../../support/compile.js';

// A second reader of policy, which tries one packet at a time. It imports nothing of the first, and takes each rule
// from the NetworkPolicy API reference or from Cilium's source.

type Labels = Readonly<Record<string, string | undefined>>;
type Direction = 'ingress' | 'egress';

export interface Pod {
  readonly namespace: string;
  readonly owner: string;
  readonly labels: Labels;
  readonly account: string;
  readonly ports: readonly { name: string; containerPort: number; protocol: string }[];
}

export interface Policy {
  readonly kind: 'NetworkPolicy' | 'CiliumNetworkPolicy' | 'CiliumClusterwideNetworkPolicy';
  /** Undefined for the cluster-wide kind. */
  readonly namespace?: string;
  /** A NetworkPolicy has one. */
  readonly specs: readonly Json[];
}

export interface Cluster {
  readonly name: string;
  readonly cilium?: { readonly mesh: number; readonly defaultLocal: boolean };
  readonly namespaces: Readonly<Record<string, Labels>>;
  readonly pods: readonly Pod[];
  readonly policies: readonly Policy[];
}

export interface Probe {
  readonly name: string;
  readonly protocol: string;
  readonly port: number;
  readonly method?: string;
  readonly path?: string;
}

const REQUESTS = ['GET', 'POST', 'PUT'].flatMap((method) => ['/a', '/b', '/c'].map((path) => ({ method, path })));

/** HTTP rules are only ever on TCP/80 and TCP/81. */
export const PROBES: readonly Probe[] = ['SCTP', 'TCP', 'UDP']
  .flatMap((protocol) => [1, 79, 80, 81, 82, 83, 65535].map((port) => ({ protocol, port })))
  .flatMap((probe) =>
    probe.protocol === 'TCP' && [80, 81].includes(probe.port) ? REQUESTS.map((each) => ({ ...probe, ...each })) : probe,
  )
  .map((probe) => ({ ...probe, name: Object.values(probe).join(' ') }));

export const ADDRESSES = ['10.0.0.0', '10.1.0.1', '10.1.1.255', '10.128.0.0', '11.0.0.0', '2001:db8::', 'fd00::1'];
const ENTITIES = ['host', 'remote-node', 'kube-apiserver'];

interface Placed {
  readonly name: string;
  readonly cluster: Cluster;
  readonly pod: Pod;
}

type End = Partial<Placed> & { readonly name: string; readonly address?: string; readonly entity?: string };

const ranges = new Map<string, string[]>();

export function addressesIn(cidr: string): string[] {
  if (!ranges.has(cidr)) {
    const [start, length] = cidr.split('/');
    const family = isIPv6(start) ? 'ipv6' : 'ipv4';
    const list = new BlockList();
    list.addSubnet(start, Number(length), family);
    ranges.set(
      cidr,
      ADDRESSES.filter((each) => isIPv6(each) === isIPv6(start) && list.check(each, family)),
    );
  }
  return ranges.get(cidr)!;
}

function isInBlock({ address }: End, { cidr, except = [] }: Json): boolean {
  const isIn = (range: string) => address !== undefined && addressesIn(range).includes(address);
  return isIn(cidr) && !except.some(isIn);
}

function selects({ matchLabels = {}, matchExpressions = [] }: Json, labels: Labels): boolean {
  const holds = ({ key, operator, values }: Json) => {
    if (operator === 'In') return values.includes(labels[key]);
    if (operator === 'NotIn') return !values.includes(labels[key]);
    return (labels[key] !== undefined) === (operator === 'Exists');
  };
  return Object.keys(matchLabels).every((key) => labels[key] === matchLabels[key]) && matchExpressions.every(holds);
}

function asks({ matchLabels = {}, matchExpressions = [] }: Json, prefix: string): boolean {
  return [...Object.keys(matchLabels), ...matchExpressions.map(({ key }: Json) => key)].some((key) =>
    key.startsWith(prefix),
  );
}

function namespaceLabels({ cluster, pod }: Placed): Labels {
  return { ...cluster.namespaces[pod.namespace], 'kubernetes.io/metadata.name': pod.namespace };
}

function identityOf(end: Placed): Labels {
  const { cluster, pod } = end;
  if (!cluster.cilium) return pod.labels;
  const ofNamespace = Object.entries(namespaceLabels(end));
  return {
    ...pod.labels,
    ...Object.fromEntries(ofNamespace.map(([key, value]) => [`io.cilium.k8s.namespace.labels.${key}`, value])),
    'io.kubernetes.pod.namespace': pod.namespace,
    'io.cilium.k8s.policy.serviceaccount': pod.account,
    'io.cilium.k8s.policy.cluster': cluster.name,
  };
}

function isPod(end: End): end is Placed {
  return end.pod !== undefined;
}

function isSelectedPeer(selector: Json, own: Placed, peer: Placed): boolean {
  const mayBeRemote = own.cluster.cilium?.defaultLocal === false || asks(selector, 'io.cilium.k8s.policy.cluster');
  return (peer.cluster === own.cluster || mayBeRemote) && selects(selector, identityOf(peer));
}

function isPort(port: string | number, endPort: number | undefined, probe: Probe, callee: End): boolean {
  if (!Number.isNaN(Number(port))) return probe.port >= Number(port) && probe.port <= (endPort ?? Number(port));
  return (callee.pod?.ports ?? []).some(
    (each) => each.name === port && each.protocol === probe.protocol && each.containerPort === probe.port,
  );
}

/** What one spec says of one pod, direction and peer. Each test is a rule that names the peer. */
interface Opinion {
  readonly isolates: boolean;
  readonly allows: ((probe: Probe) => boolean)[];
  readonly denies: ((probe: Probe) => boolean)[];
}

const SILENT: Opinion = { isolates: false, allows: [], denies: [] };

function plainOpinion(spec: Json, direction: Direction, own: Placed, peer: End): Opinion {
  const types = spec.policyTypes?.length ? spec.policyTypes : ['Ingress', ...(spec.egress?.length ? ['Egress'] : [])];
  if (!selects(spec.podSelector, identityOf(own))) return SILENT;
  if (!types.includes(direction === 'ingress' ? 'Ingress' : 'Egress')) return SILENT;
  const isPeer = ({ ipBlock, namespaceSelector, podSelector = {} }: Json) => {
    if (ipBlock) return isInBlock(peer, ipBlock);
    if (!isPod(peer) || !isSelectedPeer(podSelector, own, peer)) return false;
    return namespaceSelector
      ? selects(namespaceSelector, namespaceLabels(peer))
      : peer.pod.namespace === own.pod.namespace;
  };
  const callee = direction === 'ingress' ? own : peer;
  const isOn = (probe: Probe, { protocol = 'TCP', port, endPort }: Json) =>
    protocol === probe.protocol && (port === undefined || isPort(port, endPort, probe, callee));
  const allows = (spec[direction] ?? [])
    .filter(({ from, to, peers = from ?? to }: Json) => !peers?.length || peers.some(isPeer))
    .map(
      ({ ports }: Json) =>
        (probe: Probe) =>
          !ports?.length || ports.some((each: Json) => isOn(probe, each)),
    );
  return { isolates: true, allows, denies: [] };
}

function isEntity(name: string, own: Placed, peer: End): boolean {
  if (name === 'all') return true;
  if (name === 'world') return peer.address !== undefined;
  if (name === 'cluster') return peer.entity !== undefined || peer.cluster === own.cluster;
  return name === 'cluster-mesh' ? peer.address === undefined : peer.entity === name;
}

function ciliumOpinion(spec: Json, isNamespaced: boolean, direction: Direction, own: Placed, peer: End): Opinion {
  if (!selects(spec.endpointSelector, identityOf(own))) return SILENT;
  const isEndpoint = (selector: Json) => {
    const leaves = asks(selector, 'io.kubernetes.pod.namespace') || asks(selector, 'io.cilium.k8s.namespace.labels.');
    if (!isPod(peer) || (isNamespaced && !leaves && peer.pod.namespace !== own.pod.namespace)) return false;
    return isSelectedPeer(selector, own, peer);
  };
  const kinds: Record<string, (entry: Json) => boolean> = {
    Endpoints: isEndpoint,
    Entities: (name) => isEntity(name, own, peer),
    CIDR: (cidr) => isInBlock(peer, { cidr }),
    CIDRSet: (block) => isInBlock(peer, block),
    FQDNs: () => false,
  };
  const side = direction === 'ingress' ? 'from' : 'to';
  const namesPeer = (rule: Json) => {
    const kind = Object.keys(kinds).find((each) => rule[side + each]);
    return kind ? rule[side + kind].some(kinds[kind]) : rule.toPorts?.length > 0;
  };
  const callee = direction === 'ingress' ? own : peer;
  const isOn = (probe: Probe, { protocol = 'ANY', port, endPort }: Json) =>
    ['ANY', probe.protocol].includes(protocol) && (port === '0' || isPort(port, endPort, probe, callee));
  const isRequest = (probe: Probe, { method = probe.method, path = probe.path }: Json) =>
    method === probe.method && path === probe.path;
  const covers = (probe: Probe, { ports, rules }: Json) =>
    ports.some((each: Json) => isOn(probe, each)) &&
    (rules?.http?.some((each: Json) => isRequest(probe, each)) ?? true);
  const testsOf = (rules: Json[]) =>
    rules.filter(namesPeer).map(
      ({ toPorts }) =>
        (probe: Probe) =>
          !toPorts?.length || toPorts.some((each: Json) => covers(probe, each)),
    );
  const [allowing, denying] = [spec[direction] ?? [], spec[`${direction}Deny`] ?? []];
  const isolates = allowing.length + denying.length > 0 && spec.enableDefaultDeny?.[direction] !== false;
  return { isolates, allows: testsOf(allowing), denies: testsOf(denying) };
}

function passingAt(own: End, direction: Direction, peer: End, probes: readonly Probe[]): readonly Probe[] {
  if (!isPod(own)) return probes;
  const opinions = own.cluster.policies
    .filter(({ namespace }) => namespace === undefined || namespace === own.pod.namespace)
    .flatMap(({ kind, namespace, specs }) =>
      specs.map((spec) =>
        kind === 'NetworkPolicy'
          ? plainOpinion(spec, direction, own, peer)
          : ciliumOpinion(spec, namespace !== undefined, direction, own, peer),
      ),
    );
  const isIsolated = opinions.some(({ isolates }) => isolates);
  const [allows, denies] = [opinions.flatMap((each) => each.allows), opinions.flatMap((each) => each.denies)];
  return probes.filter(
    (probe) => !denies.some((test) => test(probe)) && (!isIsolated || allows.some((test) => test(probe))),
  );
}

/** Each probe that passes, as `from -> to probe`. A pod without labels in each namespace stands for the unseen ones. */
export function packetsIn(clusters: readonly Cluster[]): Set<string> {
  const pods = clusters.flatMap((cluster) => {
    const unseen = Object.keys(cluster.namespaces).map((namespace) => ({
      namespace,
      owner: '*',
      labels: {},
      account: '*',
      ports: [],
    }));
    return [...cluster.pods, ...unseen].map((pod) => ({
      name: `${cluster.name}/${pod.namespace}/${pod.owner}`,
      cluster,
      pod,
    }));
  });
  const packets = new Set<string>();
  const send = (from: End, to: End) => {
    for (const probe of passingAt(to, 'ingress', from, passingAt(from, 'egress', to, PROBES))) {
      packets.add(`${from.name} -> ${to.name} ${probe.name}`);
    }
  };
  for (const own of pods) {
    const { cilium } = own.cluster;
    for (const other of pods) {
      if (other.cluster === own.cluster || (cilium && cilium.mesh === other.cluster.cilium?.mesh)) send(own, other);
    }
    const entities = (cilium ? ENTITIES : []).map((entity) => ({ name: `entity:${entity}`, entity }));
    for (const outside of [...ADDRESSES.map((address) => ({ name: address, address })), ...entities]) {
      send(own, outside);
      send(outside, own);
    }
  }
  return packets;
}
