import { describe, expect, test } from '@jest/globals';
import { ANYONE_ON_CILIUM, ccnp, cidrGroup, cnp, DB, DB_ENDPOINT, deployment, knp } from '../manifests.js';
import { NODES, OTHER_PODS, SHOP, tcp } from '../manifests.js';
import { calleesOf, callersOf, flowsOf, on, unevaluatedOf } from '../support.js';

const [OPEN, CLOSED] = [on('all', ...ANYONE_ON_CILIUM), []];
const WEB = '[{matchLabels: {app: web}}]';
const NO_DEFAULT_DENY = 'enableDefaultDeny: {ingress: false, egress: false}';

const openBut = (peer: string, ...rest: string[]) => [...OPEN.filter((line) => line !== `${peer} all`), ...rest].sort();

describe('default deny', () => {
  test.each<[string, string, ingress: string[], egress: string[]]>([
    ['an empty ingress rule allows nothing', 'ingress: [{}]', CLOSED, OPEN],
    ['an empty egress rule allows nothing, and leaves ingress open', 'egress: [{}]', OPEN, CLOSED],
    ['an empty list isolates nothing', 'ingress: [], egress: [{}]', OPEN, CLOSED],
    ['a deny rule isolates', `ingressDeny: [{fromEndpoints: ${WEB}}]`, CLOSED, OPEN],
    ['so does an empty one', 'egressDeny: [{}]', OPEN, CLOSED],
    ['it can be turned off', `${NO_DEFAULT_DENY}, ingress: [{fromEndpoints: ${WEB}}], egress: [{}]`, OPEN, OPEN],
    ['for one direction', 'enableDefaultDeny: {egress: false}, ingress: [{}], egress: [{}]', CLOSED, OPEN],
    ['it cannot be turned on without a rule', 'enableDefaultDeny: {egress: true}, ingress: [{}]', CLOSED, OPEN],
    [
      'without it, a deny rule takes only what it names',
      `${NO_DEFAULT_DENY}, ingressDeny: [{fromEndpoints: ${WEB}}], egressDeny: [{toEntities: [world]}]`,
      openBut('shop/web'),
      openBut('entity:world'),
    ],
    ['without it, an empty deny rule takes nothing', `${NO_DEFAULT_DENY}, ingressDeny: [{}]`, OPEN, OPEN],
  ])('%s', (_, spec, ingress, egress) => {
    const source = [...SHOP, cnp(`${DB_ENDPOINT}, ${spec}`)];
    expect([callersOf('shop/db', source), calleesOf('shop/db', source)]).toEqual([ingress, egress]);
    expect(unevaluatedOf(source)).toEqual([]);
  });

  test('a policy that does not isolate still allows, once another isolates', () => {
    const policies = [cnp(`${DB_ENDPOINT}, ${NO_DEFAULT_DENY}, ingress: [{fromEndpoints: ${WEB}}]`), knp(DB)];
    expect(callersOf('shop/db', [...SHOP, ...policies])).toEqual(['shop/web all']);
  });
});

describe.each([
  ['ingress', 'from', callersOf],
  ['egress', 'to', calleesOf],
])('an %s rule', (direction, side, peersOf) => {
  const GROUPS = [
    cidrGroup('partners', ['192.0.2.0/24', '2001:db8::/32'], { trust: 'high' }),
    cidrGroup('offices', ['198.51.100.0/24'], { trust: 'high' }),
    cidrGroup('guests', ['203.0.113.0/24']),
  ];
  const read = (...policies: string[]) => peersOf('shop/db', [...SHOP, ...GROUPS, ...policies]);
  const labelled = (labels: string) => `Endpoints: [{matchLabels: {${labels}}}]`;
  const NAMESPACE = 'io.kubernetes.pod.namespace';

  test.each<[string, string, string[]]>([
    ['endpoints stay in the namespace', labelled('app: web'), ['shop/web']],
    ['the k8s: prefix is optional', labelled('"k8s:app": web, "any:tier": front'), ['shop/web']],
    ['an empty selector is the namespace', 'Endpoints: [{}]', ['shop/api', 'shop/web']],
    ['another namespace', labelled(`"k8s:${NAMESPACE}": ops, app: web`), ['ops/web']],
    ['any namespace', `Endpoints: [{matchExpressions: [{key: ${NAMESPACE}, operator: Exists}]}]`, OTHER_PODS],
    [
      'every namespace but one',
      `Endpoints: [{matchExpressions: [{key: ${NAMESPACE}, operator: NotIn, values: [shop]}]}]`,
      ['ops/probe', 'ops/web'],
    ],
    ['a namespace label', labelled('io.cilium.k8s.namespace.labels.team: ops'), ['ops/probe', 'ops/web']],
    [
      "the label of a namespace's name",
      labelled('io.cilium.k8s.namespace.labels.kubernetes.io/metadata.name: ops, app: probe'),
      ['ops/probe'],
    ],
    ['a service account, in the namespace', labelled('io.cilium.k8s.policy.serviceaccount: storefront'), ['shop/web']],
    ['the default service account', labelled('"k8s:io.cilium.k8s.policy.serviceaccount": default'), ['shop/api']],
    ['a reserved label', labelled('"reserved:host": ""'), ['entity:host']],
    ['the entity all', 'Entities: [all]', ANYONE_ON_CILIUM],
    ['the world is no pod and no node', 'Entities: [world]', ['entity:world']],
    ['the cluster is its pods and nodes', 'Entities: [cluster]', [...NODES, ...OTHER_PODS]],
    ['nodes', 'Entities: [host, remote-node]', ['entity:host', 'entity:remote-node']],
    ['the API server', 'Entities: [kube-apiserver]', ['entity:kube-apiserver']],
    ['the rare entities', 'Entities: [ingress, health]', ['entity:health', 'entity:ingress']],
    ['the entity none', 'Entities: [none]', []],
    ['ranges', 'CIDR: [192.0.2.0/24, "2001:db8::/32"]', ['cidr:192.0.2.0/24', 'cidr:2001:db8::/32']],
    ['all of IPv4 is no pod and no node', 'CIDR: [0.0.0.0/0]', ['cidr:0.0.0.0/0']],
    ['both families are the world', 'CIDR: [0.0.0.0/0, "::/0"]', ['entity:world']],
    ['a set with a hole', 'CIDRSet: [{cidr: 192.0.2.0/24, except: [192.0.2.0/25]}]', ['cidr:192.0.2.128/25']],
    ['a group', 'CIDRSet: [{cidrGroupRef: partners}]', ['cidr:192.0.2.0/24', 'cidr:2001:db8::/32']],
    ['a group with a hole', 'CIDRSet: [{cidrGroupRef: guests, except: [203.0.113.128/25]}]', ['cidr:203.0.113.0/25']],
    [
      'groups by label',
      'CIDRSet: [{cidrGroupSelector: {matchLabels: {trust: high}}}]',
      ['cidr:192.0.2.0/24', 'cidr:198.51.100.0/24', 'cidr:2001:db8::/32'],
    ],
  ])('%s', (_, peers, expected) => {
    const policy = cnp(`${DB_ENDPOINT}, ${direction}: [{${side}${peers}}]`);
    expect(read(policy)).toEqual(on('all', ...expected));
    expect(unevaluatedOf([...SHOP, ...GROUPS, policy])).toEqual([]);
  });

  test('with ports and no peer is for anyone', () => {
    expect(read(cnp(`${DB_ENDPOINT}, ${direction}: [{${tcp(80)}}]`))).toEqual(on('TCP/80', ...ANYONE_ON_CILIUM));
  });

  test.each(['Endpoints', 'Entities', 'CIDR', 'CIDRSet'])(
    'with ports and an empty list of %s is for nobody',
    (kind) => {
      expect(read(cnp(`${DB_ENDPOINT}, ${direction}: [{${side}${kind}: [], ${tcp(80)}}]`))).toEqual([]);
    },
  );

  test.each<[string, string, string[]]>([
    ['a label', labelled('app: web'), ['ops/web', 'shop/web']],
    ['an empty selector, which is pods only', 'Endpoints: [{}]', OTHER_PODS],
  ])('of the cluster-wide kind finds %s in every namespace', (_, peers, expected) => {
    expect(read(ccnp(`${DB_ENDPOINT}, ${direction}: [{${side}${peers}}]`))).toEqual(on('all', ...expected));
  });

  describe('that denies', () => {
    const denial = (rule: string) => cnp(`${DB_ENDPOINT}, ${direction}Deny: [{${rule}}]`, 'shop/deny');

    test.each([
      ['a NetworkPolicy', knp(`${DB}, ${direction}: [{}]`)],
      ['a Cilium policy', cnp(`${DB_ENDPOINT}, ${direction}: [{${side}Entities: [all]}, {${side}Endpoints: ${WEB}}]`)],
      ['a cluster-wide policy', ccnp(`endpointSelector: {}, ${direction}: [{${side}Entities: [all]}]`)],
    ])('beats %s', (_, allowance) => {
      expect(read(allowance, denial(`${side}Endpoints: ${WEB}`)).filter((line) => /shop/.test(line))).toEqual([
        'shop/api all',
      ]);
    });

    test.each([
      ['a port, from anyone', tcp(85), ['cidr:192.0.2.0/24 TCP/80-84, TCP/86-90']],
      ['a part of a range', `${side}CIDR: [192.0.2.0/25]`, ['cidr:192.0.2.128/25 TCP/80-90']],
      ['a range, as part of the world', `${side}Entities: [world]`, []],
      [
        'all but its holes',
        `${side}CIDRSet: [{cidr: 0.0.0.0/0, except: [192.0.2.0/26]}]`,
        ['cidr:192.0.2.0/26 TCP/80-90'],
      ],
    ])('takes %s', (_, rule, expected) => {
      const peers = `${side}: [{ipBlock: {cidr: 192.0.2.0/24}}]`;
      const allowance = knp(`${DB}, ${direction}: [{${peers}, ports: [{port: 80, endPort: 90}]}]`);
      expect(read(allowance, denial(rule))).toEqual(expected);
    });
  });
});

describe('whom a policy applies to', () => {
  const isolatedBy = (policy: string) => {
    const reached = calleesOf('entity:world', [...SHOP, policy]).map((line) => line.split(' ')[0]);
    return [...OTHER_PODS, 'shop/db'].filter((name) => !reached.includes(name)).sort();
  };
  const closing = (labels: string) => `endpointSelector: {matchLabels: {${labels}}}, ingress: [{}]`;

  test.each([
    ['its own namespace', cnp(closing('')), ['shop/api', 'shop/db', 'shop/web']],
    ['every namespace, if it is cluster-wide', ccnp(closing('app: web')), ['ops/web', 'shop/web']],
    ['a namespace by name', ccnp(closing('io.kubernetes.pod.namespace: ops')), ['ops/probe', 'ops/web']],
    ['a namespace by label', ccnp(closing('io.cilium.k8s.namespace.labels.team: ops')), ['ops/probe', 'ops/web']],
    ['a service account', cnp(closing('io.cilium.k8s.policy.serviceaccount: storefront')), ['shop/web']],
    ['each of its specs', cnp([closing('app: web'), closing('app: db')]), ['shop/db', 'shop/web']],
    ['both spec and specs', `${cnp([closing('app: web')])}\nspec: {${closing('app: db')}}`, ['shop/db', 'shop/web']],
    // Cilium sets the key with the k8s: prefix to the policy's own namespace, and keeps any other spelling beside it.
    ['its own namespace over another', cnp(closing('"k8s:io.kubernetes.pod.namespace": ops, app: web')), ['shop/web']],
    ['nobody, if the other has no prefix', cnp(closing('io.kubernetes.pod.namespace: ops, app: web')), []],
  ])('%s', (_, policy, expected) => expect(isolatedBy(policy)).toEqual(expected));

  test('each spec keeps its own rules', () => {
    const spec = (app: string, port: number) =>
      `endpointSelector: {matchLabels: {app: ${app}}}, ingress: [{fromEndpoints: ${WEB}, ${tcp(port)}}]`;
    const flows = flowsOf([...SHOP, cnp([spec('db', 1), spec('api', 2)])]);
    expect(flows.filter((flow) => /-> shop\/(db|api)/.test(flow))).toEqual([
      'shop/web -> shop/api TCP/2',
      'shop/web -> shop/db TCP/1',
    ]);
  });
});

describe('a NetworkPolicy under Cilium', () => {
  const callers = (peer: string, ...more: object[]) =>
    callersOf('shop/db', [...SHOP, ...more, knp(`${DB}, ingress: [{from: [${peer}]}]`)], { cilium: '1.19' });

  test.each([
    ['an empty rule admits nodes too', '', OPEN],
    ['a range admits no node', '{ipBlock: {cidr: 0.0.0.0/0}}', ['cidr:0.0.0.0/0 all']],
    [
      'the service account is a label',
      '{podSelector: {matchLabels: {io.cilium.k8s.policy.serviceaccount: storefront}}}',
      ['shop/web all'],
    ],
  ])('%s', (_, peer, expected) => expect(callers(peer)).toEqual(expected));

  test.each([
    ['statefulset.kubernetes.io/pod-name', false],
    ['apps.kubernetes.io/pod-index', false],
    ['pod-template-hash', false],
    ['controller-revision-hash', false],
    ['topology.kubernetes.io/zone', false],
    ['failure-domain.beta.kubernetes.io/zone', false],
    ['annotations-checksum', false],
    ['etcd_node', false],
    ['app.kubernetes.io/name', true],
    ['batch.kubernetes.io/job-name', true],
  ])('the label %s can be selected: %s', (key, isSeen) => {
    const tool = deployment('shop/tool', { labels: { [key]: 'x' } });
    expect(callers(`{podSelector: {matchLabels: {${key}: x}}}`, tool)).toEqual(isSeen ? ['shop/tool all'] : []);
  });
});
