import { cluster } from 'sitewright';
import type { Json, Output } from './compile.js';

export const CLUSTER_LABEL = 'io.cilium.k8s.policy.cluster';
export const NAMESPACE_LABEL = 'io.kubernetes.pod.namespace';
export const NAME_LABEL = 'app.kubernetes.io/name';
export const REASONS = 'sitewright.dev/reasons';

/** Plain NetworkPolicies, with every address that they need. */
export const lab = cluster({
  name: 'lab',
  kubernetes: '1.34.3',
  apiEndpoint: 'api.lab.example:8443',
  apiServerAddresses: ['172.16.9.2', '172.16.9.1'],
  podCidr: '10.9.0.0/16',
  nodeCidr: '172.16.9.0/24',
});

export function policiesIn(output: Output, cluster: string): Json[] {
  return output.objects(cluster).filter(({ kind }) => kind === 'NetworkPolicy' || kind === 'CiliumNetworkPolicy');
}

const idOf = ({ metadata }: Json) => `${metadata.namespace}/${metadata.name}`;

export function policyIds(output: Output, cluster: string): string[] {
  return policiesIn(output, cluster).map(idOf).sort();
}

/** `id` is `namespace/name`. The policy may be of either dialect. */
export function policy(output: Output, cluster: string, id: string): Json {
  return policiesIn(output, cluster).find((each) => idOf(each) === id);
}

/** A Cilium peer for a generated app, or for a whole namespace. */
export function endpoint(cluster: string, namespace: string, app?: string): Json {
  return { matchLabels: { [CLUSTER_LABEL]: cluster, [NAMESPACE_LABEL]: namespace, ...(app && { [NAME_LABEL]: app }) } };
}

/** The `toPorts` of a Cilium rule for one port. */
export function tcp(port: number): Json {
  return [{ ports: [{ port: String(port), protocol: 'TCP' }] }];
}

/** An app is known by its one naming label. Any other selector is spelt out, so that no change to it goes unseen. */
function podsName(labels: Json = {}): string {
  const entries = Object.entries(labels);
  if (entries.length === 1 && (labels[NAME_LABEL] ?? labels.app)) return labels[NAME_LABEL] ?? labels.app;
  return entries.map((entry) => entry.join('=')).join(',') || '*';
}

function blockName({ cidr, except }: Json): string {
  return `cidr:${cidr}${except ? `-${except.join('-')}` : ''}`;
}

function portName({ protocol, port, endPort }: Json): string {
  return `${protocol}/${port}${endPort ? `-${endPort}` : ''}`;
}

interface Rule {
  peers: string[];
  ports: string[];
}

function ciliumRule(rule: Json): Rule {
  const podsOf = ({ matchLabels, matchExpressions }: Json) => {
    const { [CLUSTER_LABEL]: cluster, [NAMESPACE_LABEL]: namespace, ...labels } = matchLabels;
    const anyNamespace = matchExpressions?.some(({ key }: Json) => key === NAMESPACE_LABEL);
    return `${cluster}/${anyNamespace ? '*' : namespace}/${podsName(labels)}`;
  };
  const peers = [
    ...(rule.fromEndpoints ?? rule.toEndpoints ?? []).map(podsOf),
    ...(rule.fromCIDRSet ?? rule.toCIDRSet ?? []).map(blockName),
    ...(rule.fromEntities ?? rule.toEntities ?? []).map((entity: string) => `entity:${entity}`),
    ...(rule.toFQDNs ?? []).map(({ matchName, matchPattern }: Json) => `fqdn:${matchName ?? matchPattern}`),
  ];
  const ports = rule.toPorts?.flatMap(({ ports, rules }: Json) => {
    const requests = rules?.http?.map(({ method = '*', path = '*' }: Json) => ` ${method} ${path}`) ?? [''];
    return ports.flatMap((port: Json) => requests.map((request: string) => portName(port) + request));
  });
  return { peers: peers.length === 0 && ports ? ['anyone'] : peers, ports: ports ?? ['all'] };
}

function plainRule(rule: Json, cluster: string, own: string): Rule {
  const peerName = ({ ipBlock, namespaceSelector, podSelector }: Json) => {
    if (ipBlock) return blockName(ipBlock);
    const namespace = namespaceSelector ? (namespaceSelector.matchLabels?.['kubernetes.io/metadata.name'] ?? '*') : own;
    return `${cluster}/${namespace}/${podsName(podSelector?.matchLabels)}`;
  };
  const peers = rule.from ?? rule.to;
  return {
    peers: peers?.length ? peers.map(peerName) : ['anyone'],
    ports: rule.ports?.length ? rule.ports.map(portName) : ['all'],
  };
}

function* directionsIn(output: Output): Generator<{ pods: string; direction: string; rules: Rule[] }> {
  for (const cluster of new Set([...output.files.keys()].map((path) => path.slice(0, path.indexOf('/'))))) {
    for (const { kind, metadata, spec } of policiesIn(output, cluster)) {
      const plain = kind === 'NetworkPolicy';
      const pods = `${cluster}/${metadata.namespace}/${podsName((spec.podSelector ?? spec.endpointSelector).matchLabels)}`;
      for (const [direction, type] of Object.entries({ ingress: 'Ingress', egress: 'Egress' })) {
        if (plain ? !spec.policyTypes.includes(type) : !spec[direction]?.length) continue;
        const read = (rule: Json) => (plain ? plainRule(rule, cluster, metadata.namespace) : ciliumRule(rule));
        yield { pods, direction, rules: (spec[direction] ?? []).map(read) };
      }
    }
  }
}

/**
 * Every allowance in the tree, a line for each peer and port, sorted: `east/shop/web -> east/shop/db TCP/5432` for
 * egress and `east/shop/db <- east/shop/web TCP/5432` for ingress. Port 53 is left out unless it is asked for.
 */
export function halvesOf(output: Output, { dns = false } = {}): string[] {
  const lines = [...directionsIn(output)].flatMap(({ pods, direction, rules }) =>
    rules.flatMap(({ peers, ports }) =>
      peers.flatMap((peer) => ports.map((port) => `${pods} ${direction === 'egress' ? '->' : '<-'} ${peer} ${port}`)),
    ),
  );
  return lines.filter((line) => dns || !line.endsWith('/53')).sort();
}

/** The pods that some policy isolates, as in `east/shop/* ingress`. */
export function isolatedIn(output: Output): string[] {
  return [...new Set([...directionsIn(output)].map(({ pods, direction }) => `${pods} ${direction}`))].sort();
}
