import { address, allow, anyPod, apiServer, app, cidr, cilium, cluster, clusterMesh, fleet } from 'sitewright';
import { fqdn, link, namespace, nodes, site, text, world, type Fleet } from 'sitewright';
import { isOptionBag } from '../../src/model/schema/builders.js';
import type { Json } from './compile.js';
import { addressesOf, APP_PORTS, appOf, namespaceOf } from './fleet-data.js';
import type { AppData, ClusterData, FleetData, FlowData, PeerData } from './fleet-data.js';

/** How the source is written. No choice here changes what it means. */
export interface Style {
  /** Shuffles declarations, record keys and every list whose order means nothing. */
  readonly order?: number;
  /** The share of references that are names and not handles, from 0 to 1. */
  readonly names?: number;
}

const image = 'registry.example/app:1.0.0';

/** Declares one fleet. A reference to something that is not declared yet is always a name. */
class Writer {
  private readonly handles = new Map<string, Json>();
  private state: number;

  constructor(
    private readonly data: FleetData,
    private readonly style: Style,
  ) {
    this.state = style.order ?? 0;
  }

  fleet(): Fleet {
    const { clusters, namespaces, apps, flows } = this.data;
    const sites = [...new Set(clusters.map((each) => each.site))].sort();
    const meshes = [...new Set(clusters.flatMap((each) => each.mesh ?? []))];
    const declared = [
      ...this.mixed(sites).map((name) => this.keep(name, site({ name }))),
      ...this.mixed(clusters).map((each) => this.cluster(each)),
      ...this.mixed(namespaces).map(({ name, clusters, dependsOn, ...rest }) => {
        const labels = rest.create ? { team: name, 'example.org/tier': 'one' } : undefined;
        const props = { ...rest, name, labels, clusters: this.refs(clusters), dependsOn: this.refs(dependsOn) };
        return this.keep(name, namespace(this.props(props)));
      }),
      ...this.mixed(apps).map((each) => this.app(each)),
      ...this.mixed(flows.filter(({ inCalls }) => !inCalls)).map((flow) =>
        allow(this.props({ from: this.peer(flow.from), ...this.call(flow) })),
      ),
      ...this.mixed(meshes).map((name) => this.mesh(name)),
      ...sites.flatMap((a, at) =>
        sites.slice(0, at).map((b) => link(this.props({ between: this.refs([a, b]), mtu: 1500 - 8 * at - b.length }))),
      ),
    ];
    const [first, second, ...rest] = this.mixed(declared);
    const include = this.style.order === undefined ? declared : [[[first]], { second, first }, ...rest];
    return fleet({ name: 'random', include });
  }

  private random(): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return this.state / 2 ** 32;
  }

  private mixed<T>(items: readonly T[]): T[] {
    if (this.style.order === undefined) return [...items];
    const ranked = items.map((item) => ({ item, rank: this.random() }));
    return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
  }

  /** Without the keys that are undefined, and with the others shuffled at every depth. */
  private props(value: unknown): Json {
    if (Array.isArray(value)) return value.map((item) => this.props(item));
    if (!isOptionBag(value)) return value;
    const given = Object.entries(value).filter(([, child]) => child !== undefined);
    return Object.fromEntries(this.mixed(given).map(([key, child]) => [key, this.props(child)]));
  }

  private keep<T>(name: string, handle: T): T {
    this.handles.set(name, handle);
    return handle;
  }

  private ref(name: string): Json {
    return this.random() < (this.style.names ?? 0) ? name : (this.handles.get(name) ?? name);
  }

  private refs(names: readonly string[]): Json[] {
    return this.mixed(names).map((name) => this.ref(name));
  }

  private cluster(data: ClusterData): object {
    const { name, number } = data;
    const { podCidr, apiServerAddresses, ...ranges } = addressesOf(data);
    const pool = this.mixed([`172.17.${number}.0/28`, `172.18.${number}.0/28`]);
    const cni = this.props({ version: '1.19.6', loadBalancer: { cidr: pool, announce: 'l2' }, values: { b: 1, a: 2 } });
    const props = {
      ...ranges,
      name,
      site: this.ref(data.site),
      kubernetes: '1.34.3',
      apiEndpoint: `${apiServerAddresses[0]}:6443`,
      apiServerAddresses: this.mixed(apiServerAddresses),
      podCidr: this.mixed(podCidr),
      cni: data.cilium ? cilium(cni) : undefined,
    };
    return this.keep(name, cluster(this.props(props)));
  }

  private mesh(name: string): object {
    const members = this.mixed(this.data.clusters.filter(({ mesh }) => mesh === name)).map((each) => ({
      cluster: this.ref(each.name),
      id: each.number,
      address: `172.17.${each.number}.1`,
    }));
    return clusterMesh(this.props({ name, members }));
  }

  private app(data: AppData): object {
    const { name, source, share, isolates, elaborate } = data;
    const own = this.data.flows.filter(({ from }) => appOf(this.data, from) === data);
    const calls = own.filter(({ inCalls }) => inCalls);
    const pinsOf = ({ from }: FlowData) => (from.type === 'pods' ? from.pins : undefined);
    const overrides: object[] = calls.flatMap((flow) => {
      const pins = pinsOf(flow);
      return pins ? [{ clusters: this.refs(pins), reason: 'Only here', calls: [this.call(flow)] }] : [];
    });
    const addresses = own.flatMap((flow, at) => (flow.dialled ? [[`TO_${at}`, text`//${this.address(flow)}`]] : []));
    const env = Object.fromEntries(addresses);
    const isEverywhere = data.clusters.length === namespaceOf(this.data, data.namespace)?.clusters.length;
    const settings =
      source === 'image'
        ? { image, env, ...(elaborate && this.workload(env)) }
        : { selector: { app: name }, helm: source === 'helm' ? this.release(name) : undefined };
    if (source === 'image' && elaborate) {
      overrides.push(
        { clusters: this.refs(data.clusters), reason: 'Busy', replicas: 3, env: { B: 'two' } },
        { clusters: this.refs(data.clusters.slice(0, 1)), reason: 'Trial', env: { A: { secret: 'trial', key: 'a' } } },
      );
    }
    const props = {
      ...settings,
      name,
      namespace: this.ref(data.namespace),
      clusters: isEverywhere ? undefined : this.refs(data.clusters),
      ports: APP_PORTS,
      share,
      defaultDeny: Object.fromEntries(isolates.map((direction) => [direction, true])),
      calls: this.mixed(calls.filter((flow) => !pinsOf(flow))).map((flow) => this.call(flow)),
      overrides: this.mixed(overrides),
    };
    return this.keep(`${data.namespace}/${name}`, app(this.props(props)));
  }

  private workload(env: object): object {
    return {
      env: { ...env, A: '$(Z)', Z: 'z', KEY: { secret: 'keys', key: 'b' }, OTHER: { secret: 'keys', key: 'a' } },
      labels: { tier: 'back', 'example.org/owner': 'ops' },
      podAnnotations: { b: '2', a: '1' },
      imagePullSecrets: this.mixed(['mirror', 'hub']),
      resources: { requests: { cpu: '100m', memory: '64Mi' }, limits: { memory: '128Mi' } },
      probes: { readiness: { http: { port: 'http', headers: { B: '2', A: '1' } } }, liveness: { tcp: 'metrics' } },
      volumes: {
        conf: { mountPath: '/etc/app', files: { 'b.ini': 'b', 'a.ini': 'a' } },
        tls: { mountPath: '/etc/app/tls', secret: 'tls' },
        tmp: { mountPath: '/tmp', emptyDir: {} },
      },
    };
  }

  private release(chart: string): object {
    const values = { replicas: 2, image: { tag: '1', pullPolicy: null }, hosts: [{ b: 1, a: 2 }] };
    const valuesFrom = [{ kind: 'Secret', name: `${chart}-values` }];
    return { repository: 'https://charts.example.org', chart, version: '1.0.0', values, valuesFrom };
  }

  private call({ to, ports, methods, reason }: FlowData): object {
    const http = methods && this.mixed([{ method: this.mixed(methods) }, { method: methods[0] }]);
    const isNamed = typeof ports === 'string';
    return {
      to: this.peer(to, isNamed ? ports : undefined),
      ports: isNamed ? undefined : this.mixed(ports),
      http,
      reason,
    };
  }

  private address({ to, ports }: FlowData): Json {
    const target = this.peer(to);
    return typeof target === 'string' ? address(`${target}:${String(ports)}`) : target.address(ports);
  }

  private peer(peer: PeerData, portName?: string): Json {
    if (peer.type === 'cidr') return cidr(this.mixed(peer.ranges)).except(this.mixed(peer.except));
    if (peer.type === 'fqdn') return fqdn(peer.name);
    if (peer.type !== 'pods') return { world, nodes, apiServer }[peer.type]();
    const { pins } = peer;
    const id = [peer.namespace, peer.app].filter(Boolean).join('/');
    const subject = id === '' ? anyPod() : (pins?.length ?? 0) > 1 ? this.handles.get(id) : this.ref(id);
    if (typeof subject === 'string') {
      const pinned = pins ? `${pins[0]}/${peer.namespace}/${peer.app ?? '*'}` : id;
      return portName ? `${pinned}:${portName}` : pinned;
    }
    const pinned = pins ? subject.in(...this.refs(pins)) : subject;
    return portName ? pinned.port(portName) : pinned;
  }
}

export function declareFleet(data: FleetData, style: Style = {}): Fleet {
  return new Writer(data, style).fleet();
}
