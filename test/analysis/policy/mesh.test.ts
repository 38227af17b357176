import { describe, expect, test } from '@jest/globals';
import { ccnp, ciliumConfig, cnp, DB, DB_ENDPOINT, deployment, helmRelease, knp, namespace } from '../manifests.js';
import { calleesOf, callersOf, codesOf, type Document, type Options, type Source } from '../support.js';

const CLUSTER = 'io.cilium.k8s.policy.cluster';
const ALL = ['east', 'north', 'west'];
const FROM_WEB = cnp(`${DB_ENDPOINT}, ingress: [{fromEndpoints: [{matchLabels: {app: web}}]}]`);

const release = (version: string | undefined, clustermesh: object = {}, name?: string) =>
  helmRelease('cilium', version, { cluster: { name }, clustermesh });
const endpoints = (selector: string) => cnp(`${DB_ENDPOINT}, ingress: [{fromEndpoints: [{${selector}}]}]`);
const peer = (text: string) => knp(`${DB}, ingress: [{from: [${text}]}]`);

/** `shop/web` runs in three clusters, and `shop/db` in the east. */
function mesh(east: Document[], west: Document[] = [release('1.19.6')]): Source {
  const web = deployment('shop/web');
  return { east: [web, deployment('shop/db'), ...east], north: [web, release('1.19.6')], west: [web, ...west] };
}

function clustersCalling(source: Source, options?: Options): string[] {
  return callersOf('east/shop/db', source, options).flatMap((line) => /^(\w+)\/shop\/web /.exec(line)?.[1] ?? []);
}

describe('a peer in a mesh', () => {
  test.each<[string, string, whereWide: string[], whereLocal: string[]]>([
    ['endpoints without the cluster label', FROM_WEB, ALL, ['east']],
    ['a pod selector', peer('{podSelector: {}}'), ALL, ['east']],
    ['a namespace selector', peer('{namespaceSelector: {}}'), ALL, ['east']],
    ['cluster-wide endpoints', ccnp(`${DB_ENDPOINT}, ingress: [{fromEndpoints: [{}]}]`), ALL, ['east']],
    ['another cluster by name', endpoints(`matchLabels: {${CLUSTER}: west}`), ['west'], ['west']],
    ['its own cluster by name', endpoints(`matchLabels: {"k8s:${CLUSTER}": east}`), ['east'], ['east']],
    [
      'a list of clusters',
      endpoints(`matchExpressions: [{key: ${CLUSTER}, operator: In, values: [east, west]}]`),
      ['east', 'west'],
      ['east', 'west'],
    ],
    [
      'every cluster but one',
      endpoints(`matchExpressions: [{key: ${CLUSTER}, operator: NotIn, values: [west]}]`),
      ['east', 'north'],
      ['east', 'north'],
    ],
    ['any cluster', endpoints(`matchExpressions: [{key: ${CLUSTER}, operator: Exists}]`), ALL, ALL],
    ['the label in a pod selector', peer(`{podSelector: {matchLabels: {${CLUSTER}: west}}}`), ['west'], ['west']],
    ['the label in a namespace selector', peer(`{namespaceSelector: {matchLabels: {${CLUSTER}: west}}}`), [], []],
    ['no peer in a NetworkPolicy', peer(''), ALL, ALL],
    ['only ports', cnp(`${DB_ENDPOINT}, ingress: [{toPorts: [{ports: [{port: "80"}]}]}]`), ALL, ALL],
    ['every address', peer('{ipBlock: {cidr: 0.0.0.0/0}}'), [], []],
    ['the world', cnp(`${DB_ENDPOINT}, ingress: [{fromEntities: [world]}]`), [], []],
    ['the cluster', cnp(`${DB_ENDPOINT}, ingress: [{fromEntities: [cluster]}]`), ['east'], ['east']],
    ['the mesh', cnp(`${DB_ENDPOINT}, ingress: [{fromEntities: [cluster-mesh]}]`), ALL, ALL],
    ['all', cnp(`${DB_ENDPOINT}, ingress: [{fromEntities: [all]}]`), ALL, ALL],
    [
      'a denial, which the default narrows too',
      cnp(`${DB_ENDPOINT}, ingress: [{fromEntities: [all]}], ingressDeny: [{fromEndpoints: [{}]}]`),
      [],
      ['north', 'west'],
    ],
  ])('%s', (_, policy, whereWide, whereLocal) => {
    const under = (policyDefaultLocalCluster: boolean) =>
      clustersCalling(mesh([release('1.20.0', { policyDefaultLocalCluster }), policy]));
    expect([under(false), under(true)]).toEqual([whereWide, whereLocal]);
  });

  test("naming a cluster keeps the policy's namespace", () => {
    const west = [release('1.19.6'), deployment('ops/web')];
    const source = mesh([release('1.19.6'), endpoints(`matchLabels: {${CLUSTER}: west}`)], west);
    expect(callersOf('east/shop/db', source)).toEqual(['west/shop/web all']);
  });

  test("namespace labels are those of the pod's own cluster", () => {
    const east = [release('1.18.12'), namespace('shop'), peer('{namespaceSelector: {matchLabels: {team: sales}}}')];
    expect(clustersCalling(mesh(east, [release('1.18.12'), namespace('shop', { team: 'sales' })]))).toEqual(['west']);
  });

  test("the label holds Cilium's name for the cluster, not the folder's", () => {
    const calling = (name: string) =>
      clustersCalling(
        mesh([release('1.19.6'), endpoints(`matchLabels: {${CLUSTER}: ${name}}`)], [release('1.19.6', {}, 'w1')]),
      );
    expect([calling('w1'), calling('west')]).toEqual([['west'], []]);
  });

  test("egress is decided in the caller's cluster, under its default", () => {
    const toDb = cnp('endpointSelector: {}, egress: [{toEndpoints: [{matchLabels: {app: db}}]}]');
    const under = (version: string) => calleesOf('west/shop/web', mesh([release('1.18.12')], [release(version), toDb]));
    expect([under('1.18.12'), under('1.19.6')]).toEqual([['east/shop/db all'], []]);
  });

  test('a policy applies in its own cluster only', () => {
    const closed = ccnp('endpointSelector: {}, ingress: [{}]');
    expect(clustersCalling(mesh([release('1.18.12')], [release('1.18.12'), closed]))).toEqual(ALL);
  });
});

describe('the default is local', () => {
  const config = (value: string) => ciliumConfig({ 'policy-default-local-cluster': value });

  test.each<[string, boolean, Document[], Options?]>([
    ['on 1.17, whatever the values say', false, [release('1.17.18', { policyDefaultLocalCluster: true })]],
    ['on 1.18', false, [release('1.18.12')]],
    ['on 1.18 with the switch on', true, [release('1.18.12', { policyDefaultLocalCluster: true })]],
    ['on 1.19', true, [release('1.19.6')]],
    ['on 1.19 with the switch off', false, [release('1.19.6', { policyDefaultLocalCluster: false })]],
    ['on v1.20.x', true, [release('v1.20.x')]],
    ['on ~1.19.0', true, [release('~1.19.0')]],
    ['on >=1.19.0 <2.0.0', true, [release('>=1.19.0 <2.0.0')]],
    ['on >=1.17.0 with the switch on', true, [release('>=1.17.0', { policyDefaultLocalCluster: true })]],
    ['where the ConfigMap says so', true, [config('true')]],
    ['where the ConfigMap says not, over the release', false, [config('false'), release('1.19.6')]],
    ['where nothing gives the version', false, []],
    ['where the user gives 1.19', true, [], { cilium: '1.19' }],
  ])('%s: %s', (_, isLocal, setup, options = {}) => {
    expect(clustersCalling(mesh([...setup, FROM_WEB]), options)).toEqual(isLocal ? ['east'] : ALL);
  });
});

describe('clusters are meshed', () => {
  const peered = (clusters: object) => release('1.19.6', { config: { clusters } });

  test.each<[string, Document[], Document[], string[]]>([
    ['with those that they list', [peered([{ name: 'west' }])], [peered([{ name: 'east' }])], ['east', 'west']],
    ['with those in a map', [peered({ west: {} })], [peered({ east: {} })], ['east', 'west']],
    ['only if both list each other', [peered([{ name: 'west' }])], [peered([])], ['east']],
    ['as the release has it, beside a ConfigMap', [peered([]), ciliumConfig({})], [release('1.19.6')], ['east']],
    ['never with one that lacks Cilium', [release('1.19.6')], [], ['east', 'north']],
    ['never without Cilium', [], [release('1.19.6')], ['east']],
  ])('%s', (_, east, west, expected) => expect(clustersCalling(mesh(east, west))).toEqual(expected));
});

describe('one cluster of a mesh', () => {
  const source = [
    deployment('shop/db'),
    deployment('shop/web'),
    endpoints(`matchLabels: {${CLUSTER}: east, app: web}`),
  ];

  test.each<[string, Document[], Options]>([
    ['its release', [release('1.19.6', {}, 'east')], {}],
    ['its ConfigMap', [ciliumConfig({ 'cluster-name': 'east' })], {}],
    ['the user', [], { clusterName: 'east' }],
  ])('is named by %s', (_, setup, options) => {
    expect(callersOf('shop/db', [...source, ...setup], options)).toEqual(['shop/web all']);
    expect(codesOf([...source, ...setup], options)).toEqual([]);
  });

  test('without a name takes a named cluster for another, and says so', () => {
    expect(callersOf('shop/db', source, { all: true })).toEqual(['east/shop/*[app=web] all']);
    expect(codesOf(source)).toEqual(['unresolved-reference']);
  });
});
