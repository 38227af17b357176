// Sends single packets between the members of a cluster set, one hop at a time. It shares no code with the reader.
import type { Json } from '../../support/compile.js';

export type Clusters = Readonly<Record<string, readonly Json[]>>;

interface Pod {
  readonly name: string;
  readonly namespace: string;
  readonly labels: Record<string, string>;
  readonly ports: readonly Json[];
}

/** The TCP ports that are tried. */
export const PORTS = [80, 81, 5432, 8080, 9000];

function numberOf(address: string): number {
  return address.split('.').reduce((sum, byte) => sum * 256 + Number(byte), 0);
}

function boundsOf(cidr: string): [number, number] {
  const [address, length] = cidr.split('/');
  return [numberOf(address), numberOf(address) + 2 ** (32 - Number(length)) - 1];
}

function isIn(address: number, cidr: string): boolean {
  const [first, last] = boundsOf(cidr);
  return first <= address && address <= last;
}

function has(labels: Record<string, string>, wanted: Record<string, string> = {}): boolean {
  return Object.entries(wanted).every(([key, value]) => labels[key] === value);
}

function ofKind(objects: readonly Json[], ...kinds: readonly string[]): Json[] {
  return objects.filter(({ kind }) => kinds.includes(kind));
}

function podsIn(objects: readonly Json[]): Pod[] {
  return ofKind(objects, 'Deployment', 'StatefulSet').map(({ metadata: { name, namespace }, spec: { template } }) => ({
    name,
    namespace,
    labels: template.metadata.labels,
    ports: template.spec.containers.flatMap(({ ports = [] }: Json) => ports),
  }));
}

function numberedOn(pod: Pod | undefined, port: number | string): number | undefined {
  return typeof port === 'number' ? port : pod?.ports.find(({ name }) => name === port)?.containerPort;
}

/** A packet of another cluster has no labels, so only a block or a rule for anyone matches it. */
function lets(objects: readonly Json[], pod: Pod, type: 'Ingress' | 'Egress', address: number, port: number): boolean {
  const policies = ofKind(objects, 'NetworkPolicy').filter(
    ({ metadata, spec }) =>
      metadata.namespace === pod.namespace &&
      has(pod.labels, spec.podSelector.matchLabels) &&
      spec.policyTypes.includes(type),
  );
  const isPeer = ({ ipBlock }: Json) =>
    ipBlock && isIn(address, ipBlock.cidr) && !ipBlock.except?.some((hole: string) => isIn(address, hole));
  const isPort = ({ protocol = 'TCP', port: written, endPort }: Json) => {
    const first = numberedOn(type === 'Ingress' ? pod : undefined, written);
    return protocol === 'TCP' && first !== undefined && first <= port && port <= (endPort ?? first);
  };
  const matches = (list: Json[] | undefined, test: (each: Json) => boolean) => !list?.length || list.some(test);
  const rules = policies.flatMap(({ spec }) => spec[type.toLowerCase()] ?? []);
  return (
    policies.length === 0 || rules.some((rule) => matches(rule.from ?? rule.to, isPeer) && matches(rule.ports, isPort))
  );
}

function valuesOf(objects: readonly Json[]): Json {
  return ofKind(objects, 'HelmRelease').find(({ spec }) => spec.chart.spec.chart === 'submariner-operator')?.spec
    .values;
}

/** Each range and port at which a packet may be addressed so that it arrives at `pod`, with the port it arrives on. */
function waysTo(objects: readonly Json[], pod: Pod): [range: string, dialled: number, arrives: number][] {
  const { clusterCidr, serviceCidr, globalCidr } = valuesOf(objects).submariner;
  const isExported = ({ metadata, spec }: Json) =>
    (spec.type ?? 'ClusterIP') === 'ClusterIP' &&
    ofKind(objects, 'ServiceExport').some(
      (each) => each.metadata.name === metadata.name && each.metadata.namespace === metadata.namespace,
    );
  const services = ofKind(objects, 'Service').filter(
    (each) =>
      each.metadata.namespace === pod.namespace &&
      has(pod.labels, each.spec.selector) &&
      (!globalCidr || isExported(each)),
  );
  const ways: [string, number, number][] = [];
  for (const { spec } of services.filter((each) => each.spec.clusterIP !== 'None')) {
    for (const { port, targetPort } of spec.ports) {
      const arrives = numberedOn(pod, targetPort);
      if (arrives !== undefined) ways.push([globalCidr ?? serviceCidr, port, arrives]);
    }
  }
  if (!globalCidr || services.some(({ spec }) => spec.clusterIP === 'None'))
    for (const port of PORTS) ways.push([globalCidr ?? clusterCidr, port, port]);
  return ways;
}

/**
 * Each call between clusters that passes wherever its addresses lie in their ranges, as `from -> to port`. The two ends
 * of each range are tried, which is enough while no rule cuts a range finer than in half.
 */
export function callsIn(clusters: Clusters): string[] {
  const calls = new Set<string>();
  for (const [here, own] of Object.entries(clusters)) {
    for (const [there, theirs] of Object.entries(clusters)) {
      const [near, far] = [valuesOf(own), valuesOf(theirs)];
      if (here === there || !near || !far || near.broker.server !== far.broker.server) continue;
      const sources = boundsOf(near.submariner.globalCidr ?? near.submariner.clusterCidr);
      for (const caller of podsIn(own)) {
        for (const callee of podsIn(theirs)) {
          for (const [range, dialled, arrives] of waysTo(theirs, callee)) {
            const leaves = boundsOf(range).every((address) => lets(own, caller, 'Egress', address, dialled));
            if (leaves && sources.every((address) => lets(theirs, callee, 'Ingress', address, arrives)))
              calls.add(
                `${here}/${caller.namespace}/${caller.name} -> ${there}/${callee.namespace}/${callee.name} ${arrives}`,
              );
          }
        }
      }
    }
  }
  return [...calls].sort();
}
