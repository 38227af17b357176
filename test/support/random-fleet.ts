import fc from 'fast-check';
import { APP_PORTS, appOf, clustersOf, denies, namespaceOf, routesOf } from './fleet-data.js';
import type { AppData, ClusterData, Deny, FleetData, FlowData, NamespaceData, PeerData } from './fleet-data.js';

export { declareFleet, type Style } from './declare-fleet.js';
export { flowsOf, type FleetData } from './fleet-data.js';

// Choices are drawn independently and then made to fit each other, so that every fleet is valid and shrinks well.

const sometimes = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const rarely = fc.constantFrom(false, false, false, true);
const index = fc.nat(59);
/** A bit for each item of a list that is not known yet. */
const mask = fc.oneof(fc.constant(15), fc.nat(15));

function pick<T>(items: readonly T[], at: number): T {
  return items[at % items.length] as T;
}

/** Never empty. */
function some<T>(items: readonly T[], bits: number): T[] {
  const chosen = items.filter((_, at) => bits & (1 << at));
  return chosen.length > 0 ? chosen : [pick(items, bits)];
}

const clusterChoice = fc.record({
  network: fc.constantFrom('ring', 'ring', 'ring', 'star', 'alone', 'plain', 'plain'),
  site: fc.constantFrom('paris', 'lyon', 'nice'),
  dualStack: rarely,
});

const namespaceChoice = fc.record({
  clusters: mask,
  defaultDeny: sometimes(fc.constantFrom<Deny>(false, true, { ingress: false }, { egress: false })),
  foreign: rarely,
  waits: rarely,
});

const appChoice = fc.record({
  namespace: index,
  clusters: mask,
  source: fc.constantFrom('image', 'image', 'helm', 'selector'),
  share: fc.constantFrom('local-first', 'balanced', undefined),
  isolates: fc.subarray<AppData['isolates'][number]>(['ingress', 'egress']),
  elaborate: rarely,
});

const OUTSIDE: PeerData[] = [
  { type: 'world' },
  { type: 'nodes' },
  { type: 'apiServer' },
  { type: 'fqdn', name: 'api.bank.example' },
  { type: 'fqdn', name: '*.cdn.example' },
  { type: 'cidr', ranges: ['203.0.113.0/24'], except: [] },
  { type: 'cidr', ranges: ['192.168.0.0/16'], except: ['192.168.1.0/24', '192.168.7.7/32'] },
  { type: 'cidr', ranges: ['198.18.0.0/15', '2001:db8::/32'], except: ['198.19.0.0/24', '2001:db8:1::/48'] },
];

const peerChoice = fc.record({
  sort: fc.constantFrom('app', 'app', 'app', 'app', 'namespace', 'any', 'outside', 'outside'),
  which: index,
  pins: fc.oneof(fc.constant(undefined), fc.constant(undefined), fc.nat(15)),
});

const flowChoice = fc.record({
  from: peerChoice,
  to: peerChoice,
  portName: sometimes(fc.constantFrom(...(Object.keys(APP_PORTS) as (keyof typeof APP_PORTS)[]))),
  ports: fc.oneof(
    {
      weight: 9,
      arbitrary: fc.subarray([443, 8080, 8081, 'TCP/8079-8082', 'UDP/5000-5002', 'SCTP/9'], { minLength: 1 }),
    },
    { weight: 1, arbitrary: fc.constant(['all']) },
  ),
  methods: sometimes(fc.subarray(['GET', 'POST', 'PUT'], { minLength: 1 })),
  reason: sometimes(fc.constantFrom('Orders', 'Scraping', 'Two\nlines')),
  inCalls: fc.boolean(),
  dialled: fc.boolean(),
});

type ValueOf<A> = A extends fc.Arbitrary<infer T> ? T : never;

function toCluster({ network, site, dualStack }: ValueOf<typeof clusterChoice>, at: number): ClusterData {
  const mesh = network === 'ring' || network === 'star' ? network : undefined;
  const name = pick(['north', 'east', 'west', 'centre'], at);
  return { name, number: at + 1, site, cilium: network !== 'plain', mesh, dualStack };
}

function addNamespace(data: FleetData, choice: ValueOf<typeof namespaceChoice>): void {
  const name = pick(['shop', 'data', 'kube-system', 'admin'], data.namespaces.length);
  const clusters = some(data.clusters, choice.clusters).map((each) => each.name);
  const everywhere = data.namespaces.filter((other) => clusters.every((each) => other.clusters.includes(each)));
  const own: Partial<NamespaceData> = { defaultDeny: choice.defaultDeny, create: !choice.foreign };
  const dependsOn = choice.waits ? everywhere.map((other) => other.name) : [];
  data.namespaces.push({ name, clusters, dependsOn, ...(name !== 'kube-system' && own) });
}

function addApp(data: FleetData, choice: ValueOf<typeof appChoice>): void {
  const namespace = pick(data.namespaces, choice.namespace);
  // Names repeat between namespaces, as they do in real fleets.
  const neighbours = data.apps.filter((other) => other.namespace === namespace.name);
  const name = pick(['web', 'db', 'queue', 'cache', 'api', 'jobs'], neighbours.length);
  const isolates = choice.isolates.filter((direction) => !denies(namespace, direction));
  data.apps.push({
    ...choice,
    name,
    namespace: namespace.name,
    clusters: some(namespace.clusters, choice.clusters),
    isolates,
  });
}

function toPeer(data: FleetData, { sort, which, pins }: ValueOf<typeof peerChoice>): PeerData {
  if (sort === 'outside') return pick(OUTSIDE, which);
  const { namespace, name } = pick(data.apps, which);
  const pods: PeerData = {
    type: 'pods',
    ...(sort === 'app' && { namespace, app: name }),
    ...(sort === 'namespace' && { namespace: pick(data.namespaces, which).name }),
  };
  const clusters = clustersOf(data, pods) ?? data.clusters.map((each) => each.name);
  return pins === undefined ? pods : { ...pods, pins: some(clusters, pins) };
}

function hasCilium(data: FleetData, cluster: string): boolean {
  return data.clusters.some(({ name, cilium }) => name === cluster && cilium);
}

/** Pins the caller to the clusters from which the flow is possible. It is left out if there are none. */
function addFlow(data: FleetData, choice: ValueOf<typeof flowChoice>): void {
  let from = toPeer(data, choice.from);
  const to = toPeer(data, choice.to);
  if (from.type === 'fqdn' || (from.type !== 'pods' && to.type !== 'pods')) return;
  const routes = routesOf(data, { from, to });
  const possible = routes.filter(([here, there]) => there.length > 0 && (to.type !== 'fqdn' || hasCilium(data, here)));
  if (possible.length === 0) return;
  if (possible.length < routes.length && from.type === 'pods') from = { ...from, pins: possible.map(([here]) => here) };

  const [caller, target] = [appOf(data, from), appOf(data, to)];
  const portName = target && choice.portName;
  // A call may lead to an app that is declared later, and a name has room for one pin.
  const hasName = to.type !== 'pods' || (to.pins?.length ?? 0) < 2;
  const isPinned = from.type === 'pods' && from.pins !== undefined;
  data.flows.push({
    from,
    to,
    ports: portName ?? choice.ports,
    methods: choice.methods,
    reason: choice.reason,
    inCalls: choice.inCalls && caller !== undefined && hasName,
    dialled: choice.dialled && caller?.source === 'image' && !isPinned && portName !== undefined && hasName,
  });
}

/** HTTP limits need Cilium, an isolated target, and a port that no plain flow opens. */
function withValidLimits(data: FleetData, flow: FlowData): FlowData {
  const target = appOf(data, flow.to);
  const namespace = namespaceOf(data, target?.namespace);
  const isEnforced =
    flow.methods &&
    namespace &&
    !flow.dialled &&
    (denies(namespace, 'ingress') || target?.isolates.includes('ingress')) &&
    routesOf(data, flow).every(([here]) => hasCilium(data, here)) &&
    !data.flows.some(({ to, ports }) => to.type === 'pods' && ports[0] === 'all');
  return isEnforced ? { ...flow, ports: [8000] } : { ...flow, methods: undefined };
}

/** Valid fleets of up to four clusters, in both dialects and up to two meshes. `declareFleet` makes source of one. */
export const randomFleet: fc.Arbitrary<FleetData> = fc
  .record({
    clusters: fc.array(clusterChoice, { minLength: 1, maxLength: 4, size: 'max' }),
    namespaces: fc.array(namespaceChoice, { minLength: 1, maxLength: 4, size: 'max' }),
    apps: fc.array(appChoice, { minLength: 1, maxLength: 6, size: 'max' }),
    flows: fc.array(flowChoice, { maxLength: 16, size: 'max' }),
  })
  .map(({ clusters, namespaces, apps, flows }) => {
    const data: FleetData = { clusters: clusters.map(toCluster), namespaces: [], apps: [], flows: [] };
    for (const choice of namespaces) addNamespace(data, choice);
    for (const choice of apps) addApp(data, choice);
    for (const choice of flows) addFlow(data, choice);
    return { ...data, flows: data.flows.map((flow) => withValidLimits(data, flow)) };
  });
