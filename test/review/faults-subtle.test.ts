import { describe, expect, test } from '@jest/globals';
import type { Json } from '../support/compile.js';
import { brief, ciliumPolicy, DNS_RULE, folderWith, json, labelled, peer, policy, workload } from './support.js';

const CILIUM = ['--cilium', '1.19'];
const apps = [workload('a/web'), workload('a/db', { ports: [5432] })];
const flowsOf = (objects: object[], ...flags: string[]) =>
  json(folderWith({ 'all.yaml': objects }), 'flows', '.', ...flags);
const codesIn = async (objects: object[], ...flags: string[]) =>
  (await flowsOf([...apps, ...objects], ...flags)).diagnostics.map(({ code }: Json) => code);
const webCalls = (...egress: object[]) =>
  policy('a/web', { podSelector: labelled('web'), policyTypes: ['Egress'], egress });
const admits = (podSelector: object, rule: object) => policy('a/in', { podSelector, ingress: [rule] });
const block = (cidr: string, ...except: string[]) => [{ ipBlock: { cidr, except } }];
const inNamespace = (name: string) => ({ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } } });
const { ports } = DNS_RULE;
const from = [peer('a/web')];
const db = labelled('db');

describe('half-flow', () => {
  const denial = (app: string) =>
    ciliumPolicy('a/no', {
      endpointSelector: labelled(app),
      egressDeny: [{ toEndpoints: [db] }],
      enableDefaultDeny: { egress: false },
    });
  const bothCall = [
    workload('a/api'),
    policy('a/dns', { podSelector: {}, policyTypes: ['Egress'], egress: [DNS_RULE] }),
  ];
  test.each<[string, object[], string[]]>([
    ['DNS to anywhere', [admits(db, { from }), webCalls({ ports })], ['half-flow']],
    ['a rule that is for DNS', [admits(db, { from, ports }), webCalls({ ports })], []],
    ['a flow to itself', [admits({}, { from }), webCalls(DNS_RULE, { to: from })], ['half-flow']],
    [
      'a denial of one caller of two',
      [...bothCall, admits(db, { from: [{ podSelector: {} }] }), denial('api')],
      ['half-flow'],
    ],
    ['a denial of the only caller', [...bothCall, admits(db, { from }), denial('web')], []],
  ])('beside %s', async (_, objects, codes) => expect(await codesIn(objects)).toEqual(codes));
});

describe('dns-blocked', () => {
  const toHost = (toPorts?: object[]) =>
    ciliumPolicy('a/web', { endpointSelector: labelled('web'), egress: [{ toEntities: ['host'], toPorts }] });
  test.each<[string, object[], string[]]>([
    ['external-dns', [workload('a/external-dns'), webCalls({ to: [{ podSelector: {} }] })], []],
    ['one address on every port', [webCalls({ to: block('203.0.113.7/32') })], []],
    ['the internet', [webCalls({ to: block('0.0.0.0/0', '10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16') })], []],
    ['a forgotten namespace', [webCalls({ to: [{ podSelector: DNS_RULE.to[0].podSelector }], ports })], []],
    ["the resolver's Service", [webCalls({ to: block('10.96.0.10/32'), ports })], CILIUM],
    ['the node on every port', [toHost()], []],
  ])('is not silenced by %s', async (_, objects, flags) =>
    expect(await codesIn(objects, ...flags)).toContain('dns-blocked'),
  );

  test.each<[string, object[], string[]]>([
    ['CoreDNS', [workload('infra/coredns'), webCalls({ to: [peer('infra/coredns')], ports })], []],
    ['unseen NodeLocal DNS', [webCalls({ to: [peer('kube-system/node-local-dns')], ports })], CILIUM],
    ['a cache on the node', [toHost([{ ports: [{ port: '53' }] }])], []],
    ['OpenShift', [webCalls({ to: [inNamespace('openshift-dns')], ports: [{ port: 5353, protocol: 'UDP' }] })], []],
    ['a name server outside', [webCalls({ to: block('192.0.2.53/32'), ports })], CILIUM],
    ['every address, without Cilium', [webCalls({ to: block('0.0.0.0/0') })], []],
  ])('is no alarm for %s', async (_, objects, flags) => expect(await codesIn(objects, ...flags)).toEqual([]));
});

describe('service-port-in-policy', () => {
  const spec = { selector: { app: 'db' }, ports: [{ name: 'sql', port: 80, targetPort: 5432 }] };
  const service = { apiVersion: 'v1', kind: 'Service', metadata: { name: 'db', namespace: 'a' }, spec };
  const front = workload('a/front', { ports: [80] });
  const on = (port: number | string) => ({ from, ports: [{ port }] });
  test.each<[string, object[], string[]]>([
    ["the Service's name for the port", [admits(db, on('sql'))], ['Write 5432.']],
    ['a misspelt name', [admits(db, on('p543'))], ['Did you mean "p5432"?']],
    ["the container's name", [admits(db, on('p5432'))], []],
    ['a name for a whole namespace', [admits({}, on('metrics'))], []],
    [
      'every namespace',
      [webCalls(DNS_RULE, { to: [{ namespaceSelector: {} }], ports: [{ port: 80 }] })],
      ['Write 5432.'],
    ],
    ['a neighbour that listens', [front, admits({}, on(80))], ['Allow 5432 for it, unless nobody is to call it.']],
    [
      'a neighbour, and a rule of its own',
      [front, admits({}, on(80)), policy('a/db', { podSelector: db, ingress: [on(5432)] })],
      [],
    ],
  ])('for %s', async (_, objects, hints) => {
    expect((await flowsOf([...apps, service, ...objects])).diagnostics.map(({ hint }: Json) => hint)).toEqual(hints);
  });
});

test.each([
  ['10.244.1.0/24', ['address-matches-no-peer']],
  ['10.1.0.0/24', []],
])('under Cilium, %s gives %j', async (range, codes) => {
  expect(await codesIn([admits(db, { from: block(range) })], ...CILIUM)).toEqual(codes);
});

test('a rule for the API server has to cover every pod of the rule by address', async () => {
  const byAddress = policy('a/out', {
    podSelector: {},
    policyTypes: ['Egress'],
    egress: [DNS_RULE, { to: block('192.0.2.1/32'), ports: [{ port: 6443 }] }],
  });
  const byEntity = (endpointSelector: object) =>
    ciliumPolicy('a/api', { endpointSelector, egress: [{ toEntities: ['kube-apiserver'] }] });
  expect(await codesIn([byAddress, byEntity(db)])).toEqual(['address-matches-no-peer']);
  expect(await codesIn([byAddress, byEntity({})])).toEqual([]);
});

test.each([
  ['wset', ['Did you mean "west"?']],
  ['west', []],
  ['west2', []],
  ['tokyo', []],
])('the cluster label %s gives %j', async (name, hints) => {
  const rule = { from: [{ podSelector: { matchLabels: { 'io.cilium.k8s.policy.cluster': name } } }] };
  const root = folderWith({ 'east/a.yaml': [...apps, admits(db, rule)], 'west/a.yaml': apps });
  const { diagnostics } = await json(root, 'flows', '.', '--multi-cluster', ...CILIUM);
  expect(diagnostics.map(({ hint }: Json) => hint)).toEqual(hints);
});

test.each([
  [['Ingress'], ['ignored-rules']],
  [['Egress'], []],
  [undefined, []],
])('egress rules under policyTypes %j give %j', async (policyTypes, codes) => {
  const { diagnostics, unevaluated } = await flowsOf([
    ...apps,
    policy('a/p', { podSelector: {}, policyTypes, egress: [{}] }),
  ]);
  expect([diagnostics.map(({ code }: Json) => code), unevaluated]).toEqual([codes, []]);
});

describe('what the reader cannot see', () => {
  const deny = policy('a/deny', { podSelector: {} });
  const object = (apiVersion: string, kind: string, rest: object) => ({
    apiVersion,
    kind,
    metadata: { name: 'x', namespace: 'a' },
    ...rest,
  });
  const rollout = (name: string) =>
    object('argoproj.io/v1alpha1', 'Rollout', { spec: { workloadRef: { kind: 'Deployment', name } } });
  test.each<[object, string, RegExp]>([
    [object('template.openshift.io/v1', 'Template', { objects: [deny] }), 'unsupported-policy', /oc process/],
    [object('v1', 'Template', { objects: apps }), 'unknown-pods', /oc process/],
    [policy('${NS}/deny', { podSelector: {} }), 'unresolved-reference', /variable in its namespace/],
    [{ ...deny, metadata: { name: 'x', namspace: 'a' } }, 'invalid-policy', /Did you mean "namespace"/],
    [{ ApiVersion: 'networking.k8s.io/v1', Kind: 'NetworkPolicy' }, 'incomplete-object', /"Kind" for "kind"/],
    [object('apps/v1', 'Deployment', { template: {} }), 'unknown-pods', /has no spec.template/],
    [rollout('elsewhere'), 'unknown-pods', /"elsewhere"/],
    [object('argoproj.io/v1alpha1', 'Application', {}), 'unknown-pods', /argocd/],
    [{ ...deny, podSelector: {} }, 'invalid-policy', /spec, status\.$/],
    [{ ...deny, apiVersion: 'v1' }, 'unsupported-policy', /Write apiVersion: networking.k8s.io\/v1/],
  ])('%j', async (each, code, says) => {
    const { unevaluated } = await flowsOf([...apps, each]);
    expect(unevaluated).toMatchObject([{ code }]);
    expect(`${unevaluated[0].message} ${unevaluated[0].hint}`).toMatch(says);
  });

  test('a Rollout of a visible Deployment hides nothing', async () => {
    expect((await flowsOf([...apps, rollout('web')])).unevaluated).toEqual([]);
  });

  test.each([
    [
      object('apps.openshift.io/v1', 'DeploymentConfig', { spec: { template: {} } }),
      { matchLabels: { deploymentconfig: 'x' } },
    ],
    [
      object('batch/v1', 'CronJob', { spec: { jobTemplate: { spec: { template: {} } } } }),
      { matchExpressions: [{ key: 'job-name', operator: 'Exists' }] },
    ],
  ])('a controller adds labels: %j', async (each, podSelector) => {
    const { flows } = await flowsOf([...apps, each, admits(db, { from: [{ podSelector }] })], '--to', 'db');
    expect(brief(flows)).toEqual(['a/x -> a/db all']);
  });
});
