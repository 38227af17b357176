import fc from 'fast-check';
import { controller, helmRelease, knp, namespace, pod, type Labels } from '../manifests.js';
import type { Source } from '../support.js';
import type { Cluster, Pod, Policy } from './oracle.js';

// Few names and numbers, so that selectors, ranges and ports often meet.

const CLUSTERS = ['east', 'north', 'west'];
const NAMESPACES = ['one', 'two'];

type Keys = Readonly<Record<string, readonly string[]>>;
type Shape = Record<string, fc.Arbitrary<unknown>>;

const POD_KEYS: Keys = { app: ['a', 'b', 'c'], tier: ['x', 'y'] };
const NAMESPACE_KEYS: Keys = { team: ['red', 'blue'], 'kubernetes.io/metadata.name': NAMESPACES };
const SUBJECT_KEYS: Keys = {
  ...POD_KEYS,
  'io.cilium.k8s.policy.serviceaccount': ['default', 'robot'],
  'io.cilium.k8s.namespace.labels.team': NAMESPACE_KEYS.team,
};
const CLUSTER_KEY: Keys = { 'io.cilium.k8s.policy.cluster': CLUSTERS };
const ENDPOINT_KEYS: Keys = { ...SUBJECT_KEYS, ...CLUSTER_KEY, 'io.kubernetes.pod.namespace': NAMESPACES };

const upTo = <T>(maxLength: number, item: fc.Arbitrary<T>, minLength: number = 0) =>
  fc.array(item, { minLength, maxLength, size: 'max' });
const maybe = <T>(item: fc.Arbitrary<T>, freq: number = 2) => fc.option(item, { freq, nil: undefined });
const rarely = <T>(rare: fc.Arbitrary<T>, usual: fc.Arbitrary<T>) => fc.oneof(usual, usual, usual, rare);
const oneOf = fc.constantFrom;

function selector(keys: Keys): fc.Arbitrary<object> {
  const parts = Object.entries(keys).flatMap(([key, values]): fc.Arbitrary<object>[] => [
    oneOf(...values).map((value) => ({ matchLabels: { [key]: value } })),
    fc
      .tuple(oneOf('In', 'NotIn', 'Exists', 'DoesNotExist'), fc.subarray([...values], { minLength: 1 }))
      .map(([operator, some]) => ({ matchExpressions: [{ key, operator, values: /In/.test(operator) ? some : [] }] })),
  ]);
  return upTo(2, fc.oneof(...parts)).map((some) => Object.assign({}, ...some));
}

const block = oneOf<{ cidr: string; except?: string[] }>(
  { cidr: '0.0.0.0/0' },
  { cidr: '0.0.0.0/0', except: ['10.0.0.0/8'] },
  { cidr: '10.0.0.0/8' },
  { cidr: '10.0.0.0/8', except: ['10.1.0.0/16', '10.128.0.0/9'] },
  { cidr: '10.1.0.0/16', except: ['10.1.1.0/24'] },
  { cidr: '10.1.1.0/24' },
  { cidr: '::/0' },
  { cidr: '::/0', except: ['2001:db8::/32'] },
  { cidr: '2001:db8::/32' },
);

const SPANS = [{ port: 80 }, { port: 81 }, { port: 80, endPort: 82 }, { port: 82, endPort: 65535 }, { port: 'http' }];
const protocol = oneOf('TCP', 'TCP', 'UDP', 'SCTP', undefined);

function plainPolicy(hasCilium: boolean): fc.Arbitrary<Policy> {
  const podSelector = selector({ ...POD_KEYS, ...(hasCilium && CLUSTER_KEY) });
  const peer = fc.oneof(
    fc.record({ podSelector }),
    fc.record({ namespaceSelector: selector(NAMESPACE_KEYS), podSelector: maybe(podSelector) }),
    fc.record({ ipBlock: block }),
  );
  const port = fc.tuple(oneOf<object>(...SPANS, {}), protocol).map(([span, each]) => ({ ...span, protocol: each }));
  const rules = (side: string) =>
    maybe(upTo(3, fc.record({ [side]: maybe(upTo(2, peer), 8), ports: maybe(upTo(2, port), 4) })), 4);
  const policyTypes = maybe(fc.subarray(['Ingress', 'Egress']));
  const spec = fc.record({ podSelector: selector(POD_KEYS), policyTypes, ingress: rules('from'), egress: rules('to') });
  return fc.record({ kind: fc.constant('NetworkPolicy'), namespace: oneOf(...NAMESPACES), specs: fc.tuple(spec) });
}

function ciliumRule(side: 'from' | 'to', denies: boolean, hasHttp: boolean): fc.Arbitrary<object> {
  const port = fc
    .tuple(oneOf(...SPANS, { port: 0 }), rarely(fc.constant('ANY'), protocol as fc.Arbitrary<string>))
    .map(([span, each]) => ({ ...span, port: `${span.port}`, protocol: each }));
  const plain = fc.record({ ports: upTo(2, port, 1) });
  const request = fc.record({ method: maybe(oneOf('GET', 'POST'), 3), path: maybe(oneOf('/a', '/b'), 3) });
  const limited = fc
    .tuple(oneOf('80', '81', 'http'), upTo(2, request, 1))
    .map(([each, http]) => ({ ports: [{ port: each, protocol: 'TCP' }], rules: { http } }));
  const toPorts = maybe(upTo(2, hasHttp && !denies ? fc.oneof(plain, limited) : plain), 4);
  const entity = oneOf('all', 'world', 'cluster', 'cluster-mesh', 'host', 'remote-node', 'kube-apiserver', 'none');
  const endpoints = { [`${side}Endpoints`]: upTo(3, selector(ENDPOINT_KEYS)) };
  const name = oneOf<object>({ matchName: 'a.example' }, { matchPattern: '*.example' }, { matchPattern: '*' });
  const watching = upTo(2, name, 1).map((dns) => [{ ports: [{ port: '53' }], rules: { dns } }]);
  const shapes: Shape[] = [
    endpoints,
    endpoints,
    { [`${side}Entities`]: upTo(2, entity) },
    {
      [`${side}CIDR`]: upTo(
        2,
        block.map(({ cidr }) => cidr),
      ),
    },
    { [`${side}CIDRSet`]: upTo(2, block) },
    {},
    ...(side === 'to' && !denies ? [{ toFQDNs: upTo(2, name, 1) }, { toPorts: watching }] : []),
  ];
  return fc.oneof(...shapes.map((shape) => fc.record({ toPorts, ...shape })));
}

function ciliumPolicy(hasHttp: boolean): fc.Arbitrary<Policy> {
  const spec = fc
    .record({
      endpointSelector: selector(SUBJECT_KEYS),
      enableDefaultDeny: maybe(fc.record({ ingress: maybe(fc.boolean(), 4), egress: maybe(fc.boolean(), 4) })),
      ingress: maybe(upTo(3, ciliumRule('from', false, hasHttp)), 3),
      egress: maybe(upTo(3, ciliumRule('to', false, hasHttp)), 3),
      ingressDeny: maybe(upTo(1, ciliumRule('from', true, hasHttp))),
      egressDeny: maybe(upTo(1, ciliumRule('to', true, hasHttp))),
    })
    .filter((each) => [each.ingress, each.egress, each.ingressDeny, each.egressDeny].some((rules) => rules?.length));
  return fc.tuple(maybe(oneOf(...NAMESPACES), 3), upTo(2, spec, 1)).map(([own, specs]) => ({
    kind: own === undefined ? 'CiliumClusterwideNetworkPolicy' : 'CiliumNetworkPolicy',
    namespace: own,
    specs,
  }));
}

export interface Sizes {
  readonly hasHttp: boolean;
  readonly mostPods: number;
  /** Fewer owners than pods give workloads whose pods differ. */
  readonly owners: number;
}

function cluster(name: string, hasCilium: boolean, { hasHttp, mostPods, owners }: Sizes): fc.Arbitrary<Cluster> {
  const port = fc.record({
    name: fc.constant('http'),
    containerPort: oneOf(80, 81),
    protocol: oneOf('TCP', 'TCP', 'UDP'),
  });
  const member: fc.Arbitrary<Pod> = fc.record({
    namespace: oneOf(...NAMESPACES),
    owner: fc.noBias(fc.nat(owners - 1)).map((index) => `w${index}`),
    labels: fc.record({ app: maybe(oneOf(...POD_KEYS.app), 6), tier: maybe(oneOf(...POD_KEYS.tier)) }),
    account: oneOf('default', 'robot'),
    ports: upTo(1, port),
  });
  const labels = fc.record({ team: maybe(oneOf(...NAMESPACE_KEYS.team), 4) });
  return fc.record({
    name: fc.constant(name),
    cilium: hasCilium ? fc.record({ mesh: oneOf(1, 1, 1, 2), defaultLocal: fc.boolean() }) : fc.constant(undefined),
    namespaces: fc.record({ one: labels, two: labels }),
    pods: upTo(mostPods, member, 1),
    policies: upTo(5, hasCilium ? fc.oneof(plainPolicy(true), ciliumPolicy(hasHttp)) : plainPolicy(false)),
  });
}

function anyCluster(name: string, sizes: Sizes): fc.Arbitrary<Cluster> {
  return rarely(cluster(name, false, sizes), cluster(name, true, sizes));
}

export function randomClusters(sizes: Sizes): fc.Arbitrary<Cluster[]> {
  const [first, ...rest] = CLUSTERS.map((name) => anyCluster(name, sizes));
  return fc
    .tuple(first, ...rest.map((each) => maybe(each, 3)))
    .map((some) => some.filter((each) => each !== undefined));
}

/** A fleet, and the same fleet after a change to its pods, policies, namespaces or meshes. */
export function randomChanges(sizes: Sizes): fc.Arbitrary<[before: Cluster[], after: Cluster[]]> {
  const keeps = fc.array(oneOf(true, true, true, false), { minLength: 8, maxLength: 8 });
  const mixed = <T>(old: readonly T[], fresh: readonly T[], kept: readonly boolean[]) =>
    kept.flatMap((isKept, index) => (isKept ? old : fresh).slice(index, index + 1));
  const changed = (old: Cluster) =>
    fc
      .tuple(cluster(old.name, old.cilium !== undefined, sizes), keeps, keeps, keeps)
      .map(([fresh, pods, policies, [cilium, namespaces, exists]]): Cluster[] =>
        exists || old.name === CLUSTERS[0]
          ? [
              {
                name: old.name,
                cilium: (cilium ? old : fresh).cilium,
                namespaces: (namespaces ? old : fresh).namespaces,
                pods: mixed(old.pods, fresh.pods, pods),
                policies: mixed(old.policies, fresh.policies, policies),
              },
            ]
          : [],
      );
  return randomClusters(sizes).chain((before) =>
    fc.tuple(...before.map(changed)).map((after): [Cluster[], Cluster[]] => [before, after.flat()]),
  );
}

/** It selects no pod. Without Cilium, IPv6 peers are listed only if something mentions IPv6. */
const MENTION_OF_IPV6 = knp(
  'podSelector: {matchLabels: {app: none}}, ingress: [{from: [{ipBlock: {cidr: "fd00::/8"}}]}]',
  'one/ipv6',
);

function policyObject({ kind, namespace: own, specs }: Policy, name: string): object {
  const apiVersion = kind === 'NetworkPolicy' ? 'networking.k8s.io/v1' : 'cilium.io/v2';
  return {
    apiVersion,
    kind,
    metadata: { name, namespace: own },
    ...(specs.length > 1 ? { specs } : { spec: specs[0] }),
  };
}

export function manifestsOf(clusters: readonly Cluster[], prefix: string = 'policy'): Source {
  const documentsOf = ({ name, cilium, namespaces, pods, policies }: Cluster) => {
    const peers = clusters.filter((other) => other.name !== name && other.cilium?.mesh === cilium?.mesh);
    const clustermesh = { config: { clusters: peers.map((other) => ({ name: other.name })) } };
    return [
      cilium
        ? helmRelease('cilium', '1.20.0', {
            clustermesh: { ...clustermesh, policyDefaultLocalCluster: cilium.defaultLocal },
          })
        : MENTION_OF_IPV6,
      ...Object.entries(namespaces).map(([own, labels]) => namespace(own, labels as Labels)),
      ...pods.map(({ labels, ports, account, ...each }, index) => {
        const options = { labels: labels as Labels, ports, spec: { serviceAccountName: account } };
        return pod(`${each.namespace}/pod-${index}`, options, controller(each.owner));
      }),
      ...policies.map((each, index) => policyObject(each, `${prefix}-${index}`)),
    ];
  };
  return Object.fromEntries(clusters.map((each) => [each.name, documentsOf(each)]));
}
