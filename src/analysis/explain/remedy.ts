import { listOf } from '../../diagnostics/wording.js';
import { toYaml } from '../../tree/yaml.js';
import { ciliumNameOf } from '../fleet/fleet.js';
import { ANY } from '../fleet/workloads.js';
import { backendsOf } from '../flows/service-ports.js';
import type { OutsideQuery } from '../flows/peer-names.js';
import { carries, labelsAt, type LabelMap } from '../labels.js';
import type { Population } from '../peers/population.js';
import type { Slot } from '../peers/slots.js';
import { isHiddenFromCilium } from '../policy/cilium-labels.js';
import { Access } from '../sets/access.js';
import type { Call, Endpoint } from './explain.js';
import type { Verdict } from './verdict.js';

/** What would allow a blocked call. */
export interface Remedy {
  readonly advice: string;
  /** A declaration for the source of a generated tree, and otherwise manifests. */
  readonly code?: { readonly language: 'ts' | 'yaml'; readonly text: string };
}

function literal(text: string): string {
  return `'${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'")}'`;
}

/** Without a port to go by, those that the callee declares. Never every port, unless that is all there is to say. */
function portsFor({ asked, to, egress, ingress }: Call, population: Population): Access | undefined {
  const declared = (to.pod && population.podAt(to.pod.id)?.ports) ?? [];
  const halves = [egress?.access, ingress?.access].flatMap((access) =>
    access && access !== Access.ALL ? [access.unlimited] : [],
  );
  return [
    asked === Access.ALL ? Access.NONE : asked,
    ...halves,
    Access.union(declared.map(({ port, protocol }) => Access.port(port, protocol))),
  ].find(({ isEmpty }) => !isEmpty);
}

/** The source knows a workload by its app, whose name may be another. */
function appOf(pod: Slot, population: Population): string {
  const labels = population.podAt(pod.id)?.labels ?? new Map<string, string>();
  const apps = [...(population.clusterNamed(pod.cluster)?.source.facts ?? [])].filter(([key]) =>
    key.startsWith(`app/${pod.namespace}/`),
  );
  return apps.find(([, value]) => carries(labels, labelsAt(value, 'selector')))?.[0].split('/')[2] ?? pod.workload;
}

function outsideRef(query: OutsideQuery): string {
  if (query.type === 'addresses') return `cidr(${literal(query.range.text)})`;
  if (query.type === 'fqdn') return `fqdn(${literal(query.pattern)})`;
  return query.type === 'world' ? 'world()' : query.name === 'kube-apiserver' ? 'apiServer()' : 'nodes()';
}

function declarationFor(call: Call, ports: Access | undefined, population: Population): Remedy {
  const refOf = (end: Endpoint): string => {
    if (!end.pod) return outsideRef(end.query);
    const { cluster = '', namespace } = end.pod;
    if (namespace === ANY) return `anyPod().in(${literal(cluster)})`;
    const isPinned = population.fleet.clusters.length > 1;
    const name = `${namespace}/${appOf(end.pod, population)}`;
    return literal(isPinned ? `${cluster}/${name}` : name.replace('/*', ''));
  };
  const list = ports?.portNames.map((name) => /^TCP\/(\d+)$/.exec(name)?.[1] ?? literal(name)).join(', ') ?? 'PORT';
  const [from, to] = [call.from.pod, call.to.pod];
  const services = (to && population.clusterNamed(to.cluster)?.services) ?? [];
  const isShared =
    to && services.some((service) => service.isGlobal && backendsOf(service, to.cluster, population)?.has(to.id));
  const share =
    from && to && from.cluster !== to.cluster && !isShared
      ? `, and give ${to.namespace}/${appOf(to, population)} share: 'local-first'`
      : '';
  const text = `allow({ from: ${refOf(call.from)}, to: ${refOf(call.to)}, ports: [${list}], reason: '…' })`;
  return { advice: `Add this to the fleet's include${share}:`, code: { language: 'ts', text } };
}

/** The labels that the workload selects its own pods by, which outlast a rollout. */
function selectorOf(pod: Slot, population: Population): Record<string, string> {
  const { manifest, labels = new Map<string, string>() } = population.podAt(pod.id) ?? {};
  const own: LabelMap = labelsAt(manifest?.body, 'spec', 'selector', 'matchLabels');
  return Object.fromEntries(
    [...(own.size > 0 && carries(labels, own) ? own : labels)].filter(([key]) => !isHiddenFromCilium(key)),
  );
}

/** Under a name that is taken, the new policy would replace the old one. */
function freeName(wanted: string, { cluster, namespace }: Slot, population: Population): string {
  const stem = wanted
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 60)
    .replace(/^-|-$/g, '');
  const neighbours = population.clusterNamed(cluster)?.source.manifests.filter((each) => each.namespace === namespace);
  const taken = new Set(neighbours?.map(({ name }) => name));
  let name = stem;
  for (let count = 2; taken.has(name); count++) name = `${stem}-${count}`;
  return name;
}

function policyFor(
  { pod, direction }: Verdict,
  other: Endpoint,
  ports: Access | undefined,
  population: Population,
): object {
  const side = direction === 'ingress' ? 'from' : 'to';
  const metadata = {
    name: freeName(`${pod.workload}-${side}-${other.pod?.workload ?? other.name}`, pod, population),
    namespace: pod.namespace,
  };
  const matchLabels = selectorOf(pod, population);
  const ranges = ports?.ranges.map(({ protocol, first, last }) => ({
    protocol,
    port: first,
    endPort: last > first ? last : undefined,
  }));
  const cilium = (peer: object): object => {
    const toPorts = ranges && [{ ports: ranges.map((range) => ({ ...range, port: String(range.port) })) }];
    return {
      apiVersion: 'cilium.io/v2',
      kind: 'CiliumNetworkPolicy',
      metadata,
      spec: { endpointSelector: { matchLabels }, [direction]: [{ ...peer, toPorts }] },
    };
  };
  const plain = (peer: object): object => {
    const spec = {
      podSelector: { matchLabels },
      policyTypes: [direction === 'ingress' ? 'Ingress' : 'Egress'],
      [direction]: [{ [side]: [peer], ports: ranges }],
    };
    return { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', metadata, spec };
  };

  if (other.pod) {
    const remote = other.pod.cluster === pod.cluster ? undefined : population.clusterNamed(other.pod.cluster);
    const cluster =
      other.pod.cluster === pod.cluster ? undefined : ((remote && ciliumNameOf(remote)) ?? other.pod.cluster);
    const namespaceSelector =
      other.pod.namespace === ANY ? {} : { matchLabels: { 'kubernetes.io/metadata.name': other.pod.namespace } };
    return plain({
      namespaceSelector,
      podSelector: { matchLabels: { ...selectorOf(other.pod, population), 'io.cilium.k8s.policy.cluster': cluster } },
    });
  }
  const { query } = other;
  const own = population.clusterNamed(pod.cluster);
  if (query.type === 'addresses') return plain({ ipBlock: { cidr: query.range.text } });
  if (!own?.cilium)
    return plain({ ipBlock: { cidr: (query.type === 'entity' ? own?.apiServer[0]?.text : undefined) ?? '0.0.0.0/0' } });
  if (query.type === 'fqdn')
    return cilium({ toFQDNs: [{ [query.pattern.includes('*') ? 'matchPattern' : 'matchName']: query.pattern }] });
  return cilium({ [`${side}Entities`]: [query.type === 'world' ? 'world' : query.name] });
}

export function remedyFor(call: Call, population: Population): Remedy {
  const { from, to, egress, ingress, isConnected } = call;
  if (!isConnected)
    return { advice: `Join ${from.pod?.cluster} and ${to.pod?.cluster} in one mesh. No policy can connect them.` };
  const citations = [egress, ingress].flatMap((verdict) => verdict?.citations ?? []);
  const denying = [egress, ingress].flatMap((verdict) =>
    verdict?.because === 'deny-rule' ? verdict.citations.filter(({ effect }) => effect === 'denies') : [],
  );
  if (denying.length > 0)
    return {
      advice: `Narrow or remove ${listOf(denying.map(({ rule, policy }) => `${rule} of ${policy}`))}. A deny rule beats every allow.`,
    };
  const watching = 'The egress rule for port 53 needs "rules: { dns: [{ matchPattern: \'*\' }] }".';
  if (citations.some(({ effect }) => effect === 'lacks-dns')) return { advice: watching };

  const ports = portsFor(call, population);
  if (population.fleet.snapshot.isGenerated) return declarationFor(call, ports, population);
  const lacking = (
    [
      [egress, to],
      [ingress, from],
    ] as const
  ).flatMap(([verdict, other]) =>
    verdict && !verdict.access.overlaps(ports ?? Access.ALL) ? [{ verdict, other }] : [],
  );
  const bare = lacking.some(({ verdict, other }) =>
    [verdict.pod, other.pod].some((pod) => pod && Object.keys(selectorOf(pod, population)).length === 0),
  );
  const cautions = [
    ...(ports ? [] : ['It opens every port: give --port for one.']),
    ...(bare ? ['One end has no labels, so it covers that whole namespace.'] : []),
    ...(!to.pod && to.query.type === 'fqdn'
      ? [
          population.clusterNamed(from.pod?.cluster)?.cilium
            ? watching
            : 'A NetworkPolicy knows no names, so narrow the range.',
        ]
      : []),
  ];
  const text = toYaml(lacking.map(({ verdict, other }) => policyFor(verdict, other, ports, population))).trimEnd();
  const where = [...new Set(lacking.flatMap(({ verdict }) => verdict.pod.cluster ?? []))].join(' and then ');
  return { advice: [...cautions, `Apply this${where && ` in ${where}`}:`].join(' '), code: { language: 'yaml', text } };
}
