// A fleet as plain data, and what it means. Nothing here uses the compiler, so tests can hold the two against each other.

export type Direction = 'ingress' | 'egress';
export type Deny = boolean | { ingress?: boolean; egress?: boolean };

export interface ClusterData {
  name: string;
  /** Its mesh id, and a part of each of its ranges. */
  number: number;
  site: string;
  cilium: boolean;
  mesh?: string;
  dualStack: boolean;
}

export interface NamespaceData {
  name: string;
  clusters: string[];
  defaultDeny?: Deny;
  create?: boolean;
  dependsOn: string[];
}

export interface AppData {
  name: string;
  namespace: string;
  clusters: string[];
  source: 'image' | 'helm' | 'selector';
  share?: 'local-first' | 'balanced';
  /** The directions that it closes itself. */
  isolates: Direction[];
  /** Whether it has many settings that no policy depends on. */
  elaborate: boolean;
}

export interface PodsData {
  type: 'pods';
  /** With neither this nor `app`, any pod. */
  namespace?: string;
  app?: string;
  pins?: string[];
}

export type PeerData =
  | PodsData
  | { type: 'cidr'; ranges: string[]; except: string[] }
  | { type: 'fqdn'; name: string }
  | { type: 'world' | 'nodes' | 'apiServer' };

export interface FlowData {
  from: PeerData;
  to: PeerData;
  /** The name of one of the target's ports, or else pod ports. */
  ports: keyof typeof APP_PORTS | readonly (number | string)[];
  methods?: string[];
  reason?: string;
  /** Written in the caller's `calls`, or in those of an override if the caller is pinned. */
  inCalls: boolean;
  /** Whether the caller is also given the target's address. */
  dialled: boolean;
}

export interface FleetData {
  clusters: ClusterData[];
  namespaces: NamespaceData[];
  apps: AppData[];
  flows: FlowData[];
}

/** Every app has these. */
export const APP_PORTS = {
  http: { port: 80, targetPort: 8080, protocol: 'TCP' },
  metrics: { port: 9090, targetPort: 9090, protocol: 'TCP' },
  log: { port: 514, targetPort: 5514, protocol: 'UDP' },
} as const;

export function addressesOf({ number, dualStack }: ClusterData) {
  return {
    podCidr: [`10.${number}.0.0/16`, ...(dualStack ? [`fd00:${number}::/48`] : [])],
    serviceCidr: `10.10${number}.0.0/16`,
    nodeCidr: `172.16.${number}.0/24`,
    apiServerAddresses: [`172.16.${number}.1`, `172.16.${number}.2`],
  };
}

export function namespaceOf(data: FleetData, name: string | undefined): NamespaceData | undefined {
  return data.namespaces.find((each) => each.name === name);
}

export function appOf(data: FleetData, peer: PeerData): AppData | undefined {
  if (peer.type !== 'pods') return undefined;
  return data.apps.find(({ namespace, name }) => namespace === peer.namespace && name === peer.app);
}

export function denies({ name, defaultDeny = true }: NamespaceData, direction: Direction): boolean {
  if (name === 'kube-system') return false;
  return typeof defaultDeny === 'boolean' ? defaultDeny : (defaultDeny[direction] ?? true);
}

/** Undefined for a peer that is wherever the other end is. */
export function clustersOf(data: FleetData, peer: PeerData): string[] | undefined {
  if (peer.type !== 'pods') return undefined;
  return peer.pins ?? (appOf(data, peer) ?? namespaceOf(data, peer.namespace))?.clusters;
}

/** For each cluster in which the flow starts, the clusters in which it ends. An empty list is a mistake. */
export function routesOf(data: FleetData, { from, to }: Pick<FlowData, 'from' | 'to'>): [from: string, to: string[]][] {
  const meshOf = (cluster: string) => data.clusters.find(({ name }) => name === cluster)?.mesh;
  const crosses = from.type === 'pods' && appOf(data, to)?.share !== undefined;
  const targets = clustersOf(data, to);
  const callers = clustersOf(data, from) ?? targets ?? data.clusters.map(({ name }) => name);
  return callers.map((here) => [
    here,
    (targets ?? [here]).filter(
      (there) => there === here || (crosses && meshOf(here) && meshOf(here) === meshOf(there)),
    ),
  ]);
}

/** One end of a flow in one cluster. For a peer outside, that is the cluster of the other end. */
export type End = PeerData & { cluster: string };

export interface DeclaredFlow {
  from: End;
  to: End;
  /** Such as `TCP/8080`, `UDP/5000-5002` or `all`. */
  ports: string[];
  methods?: string[];
}

/** Each flow between two concrete ends. Flows may overlap. */
export function flowsOf(data: FleetData): DeclaredFlow[] {
  return data.flows.flatMap((flow) => {
    const ports =
      typeof flow.ports === 'string'
        ? [`${APP_PORTS[flow.ports].protocol}/${APP_PORTS[flow.ports].targetPort}`]
        : flow.ports.map((port) => (typeof port === 'number' ? `TCP/${port}` : port));
    return routesOf(data, flow).flatMap(([here, targets]) =>
      targets.map((there) => ({
        from: { ...flow.from, cluster: here },
        to: { ...flow.to, cluster: there },
        ports,
        methods: flow.methods,
      })),
    );
  });
}
