import { describe, expect, test } from '@jest/globals';
import { ANYONE, DB, deployment, knp, namespace, OTHER_PODS, SHOP } from '../manifests.js';
import { calleesOf, callersOf, flowsOf, on, unevaluatedOf } from '../support.js';

const [OPEN, CLOSED] = [on('all', ...ANYONE), []];
const WEB = '{podSelector: {matchLabels: {app: web}}}';

describe('policyTypes, and empty against omitted', () => {
  test.each<[string, string, ingress: string[], egress: string[]]>([
    ['no types and no rules isolate ingress', '', CLOSED, OPEN],
    ['an empty list of types is defaulted', 'policyTypes: []', CLOSED, OPEN],
    ['an egress rule isolates both ways', `egress: [{to: [${WEB}]}]`, CLOSED, ['shop/web all']],
    ['an empty egress list isolates no egress', 'egress: []', CLOSED, OPEN],
    ['Egress alone leaves ingress open', 'policyTypes: [Egress]', OPEN, CLOSED],
    ['both types and no rules close both', 'policyTypes: [Ingress, Egress]', CLOSED, CLOSED],
    ['egress rules are ignored without Egress', `policyTypes: [Ingress], egress: [{to: [${WEB}]}]`, CLOSED, OPEN],
    ['ingress rules are ignored without Ingress', `policyTypes: [Egress], ingress: [{from: [${WEB}]}]`, OPEN, CLOSED],
    ['an empty ingress list allows nothing', 'ingress: []', CLOSED, OPEN],
    ['null is omitted', 'ingress: null, egress: null, policyTypes: null', CLOSED, OPEN],
    ['an empty rule allows everything', 'ingress: [{}], egress: [{}]', OPEN, OPEN],
    ['so does a null rule', 'ingress: [null]', OPEN, OPEN],
    ['empty peers and ports mean any', 'ingress: [{from: [], ports: []}], egress: [{to: [], ports: []}]', OPEN, OPEN],
  ])('%s', (_, spec, ingress, egress) => {
    const source = [...SHOP, knp(`${DB}, ${spec}`)];
    expect([callersOf('shop/db', source), calleesOf('shop/db', source)]).toEqual([ingress, egress]);
    expect(unevaluatedOf(source)).toEqual([]);
  });

  test('an ignored rule allows nothing where another policy isolates', () => {
    const policies = [knp(`${DB}, policyTypes: [Egress], ingress: [{}]`), knp(DB, 'shop/deny')];
    expect(callersOf('shop/db', [...SHOP, ...policies])).toEqual([]);
  });

  test.each(['podSelector: {}', 'podSelector: {matchLabels: {}, matchExpressions: []}', ''])(
    '"%s" selects the whole namespace, and no other',
    (spec) => {
      const callees = flowsOf([...SHOP, knp(spec)]).map((flow) => flow.split(' ')[2]);
      expect(new Set(callees)).toEqual(new Set(['cidr:0.0.0.0/0', 'ops/probe', 'ops/web']));
    },
  );
});

describe.each([
  ['ingress', 'from', callersOf],
  ['egress', 'to', calleesOf],
])('the peers of an %s rule', (direction, side, peersOf) => {
  const read = (peers: string) => peersOf('shop/db', [...SHOP, knp(`${DB}, ${direction}: [{${side}: [${peers}]}]`)]);
  const pods = (...expressions: string[]) => `{podSelector: {matchExpressions: [${expressions.join(', ')}]}}`;
  const OPS = 'namespaceSelector: {matchLabels: {team: ops}}';

  test.each<[string, string, string[]]>([
    ['a pod selector stays in the namespace', WEB, ['shop/web']],
    ['an empty pod selector is the namespace', '{podSelector: {}}', ['shop/api', 'shop/web']],
    ['an empty namespace selector is every pod, and no address', '{namespaceSelector: {}}', OTHER_PODS],
    ['a namespace by label', `{${OPS}}`, ['ops/probe', 'ops/web']],
    [
      'a namespace by name',
      '{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ops}}}',
      ['ops/probe', 'ops/web'],
    ],
    ['two selectors in one peer both hold', `{${OPS}, podSelector: {matchLabels: {app: web}}}`, ['ops/web']],
    ['two peers add up', `{${OPS}}, ${WEB}`, ['ops/probe', 'ops/web', 'shop/web']],
    ['a null namespace selector is omitted', '{namespaceSelector: null, podSelector: {}}', ['shop/api', 'shop/web']],
    ['all labels must match', '{podSelector: {matchLabels: {app: web, tier: back}}}', []],
    ['an empty value is not a missing label', '{namespaceSelector: {}, podSelector: {matchLabels: {tier: ""}}}', []],
    ['In', pods('{key: app, operator: In, values: [api, probe]}'), ['shop/api']],
    [
      'NotIn holds where the label is missing',
      '{namespaceSelector: {}, podSelector: {matchExpressions: [{key: tier, operator: NotIn, values: [back]}]}}',
      ['ops/probe', 'ops/web', 'shop/web'],
    ],
    ['Exists', pods('{key: tier, operator: Exists}'), ['shop/api', 'shop/web']],
    [
      'DoesNotExist',
      '{namespaceSelector: {}, podSelector: {matchExpressions: [{key: tier, operator: DoesNotExist, values: []}]}}',
      ['ops/probe', 'ops/web'],
    ],
    [
      'all expressions must hold',
      pods('{key: tier, operator: Exists}', '{key: tier, operator: NotIn, values: [front]}'),
      ['shop/api'],
    ],
    [
      'labels and expressions must both hold',
      '{podSelector: {matchLabels: {tier: back}, matchExpressions: [{key: app, operator: In, values: [api, web]}]}}',
      ['shop/api'],
    ],
    [
      'expressions on namespaces',
      '{namespaceSelector: {matchExpressions: [{key: team, operator: NotIn, values: [ops]}]}}',
      ['shop/api', 'shop/web'],
    ],
    ["a pod's label is not its namespace's", '{namespaceSelector: {matchLabels: {app: web}}}', []],
    [
      "Cilium's keys are ordinary labels without Cilium",
      '{podSelector: {matchLabels: {io.cilium.k8s.policy.serviceaccount: storefront}}}',
      [],
    ],
    ['a range', '{ipBlock: {cidr: 192.0.2.0/24}}', ['cidr:192.0.2.0/24']],
    ['a range never matches a pod', '{ipBlock: {cidr: 0.0.0.0/0}}', ['cidr:0.0.0.0/0']],
    ['host bits are cleared', '{ipBlock: {cidr: 192.0.2.77/24}}', ['cidr:192.0.2.0/24']],
    [
      'except cuts holes',
      '{ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.64/26, 192.0.2.192/26]}}',
      ['cidr:192.0.2.0/26', 'cidr:192.0.2.128/26'],
    ],
    [
      'except denies nothing that another peer allows',
      '{ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.0/25]}}, {ipBlock: {cidr: 192.0.2.0/25}}',
      ['cidr:192.0.2.0/24'],
    ],
    ['holes may leave nothing', '{ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.0/25, 192.0.2.128/25]}}', []],
    ['the last address', '{ipBlock: {cidr: 255.255.255.255/32}}', ['cidr:255.255.255.255/32']],
    ['IPv6, in its canonical spelling', '{ipBlock: {cidr: "2001:DB8:0::/32"}}', ['cidr:2001:db8::/32']],
    ['IPv6 with a hole', '{ipBlock: {cidr: "2001:db8::/32", except: ["2001:db8::/33"]}}', ['cidr:2001:db8:8000::/33']],
    ['all of IPv6 is none of IPv4', '{ipBlock: {cidr: "::/0"}}', ['cidr:::/0']],
  ])('%s', (_, peers, expected) => expect(read(peers)).toEqual(on('all', ...expected)));
});

describe('ports', () => {
  test.each([
    ['TCP is the default', '{port: 80}', 'TCP/80'],
    ['UDP', '{port: 514, protocol: UDP}', 'UDP/514'],
    ['SCTP', '{port: 3868, protocol: SCTP}', 'SCTP/3868'],
    ['a protocol alone is all its ports', '{protocol: UDP}', 'UDP/1-65535'],
    ['an empty entry is all of TCP', '{}', 'TCP/1-65535'],
    ['all three protocols are everything', '{protocol: TCP}, {protocol: UDP}, {protocol: SCTP}', 'all'],
    ['endPort is included', '{port: 5000, endPort: 5010}', 'TCP/5000-5010'],
    ['a range of one', '{port: 65535, endPort: 65535}', 'TCP/65535'],
    ['neighbours and overlaps merge', '{port: 83}, {port: 80, endPort: 82}, {port: 81}', 'TCP/80-83'],
    ['protocols never merge', '{port: 65535}, {port: 1, protocol: UDP}', 'TCP/65535, UDP/1'],
    ['a name is the number that the selected pod gives it', '{port: sql}', 'TCP/5432'],
    ['a name with its protocol', '{port: gossip, protocol: UDP}', 'UDP/7946'],
    ['a name of another protocol is nothing', '{port: gossip}, {port: 80}', 'TCP/80'],
    ['a name that only the caller has is nothing', '{port: http}, {port: 80}', 'TCP/80'],
  ])('%s', (_, ports, expected) => {
    const source = [...SHOP, knp(`${DB}, ingress: [{from: [${WEB}], ports: [${ports}]}]`)];
    expect(callersOf('shop/db', source)).toEqual([`shop/web ${expected}`]);
    expect(unevaluatedOf(source)).toEqual([]);
  });

  test('in egress, a name is a number of each pod that is called, and of no address', () => {
    const policy = knp(`${DB}, egress: [{ports: [{port: http}, {port: sql}]}]`);
    expect(calleesOf('shop/db', [...SHOP, policy])).toEqual(['shop/api TCP/9090', 'shop/web TCP/8080']);
  });

  test('in ingress, a name is a number of each pod that is selected', () => {
    const policy = knp('podSelector: {}, ingress: [{from: [{ipBlock: {cidr: 192.0.2.0/24}}], ports: [{port: http}]}]');
    expect(calleesOf('cidr:192.0.2.0/24', [...SHOP, policy])).toEqual(['shop/api TCP/9090', 'shop/web TCP/8080']);
  });

  test('a name at one end meets a number at the other', () => {
    const policies = [
      knp(`${DB}, ingress: [{from: [${WEB}], ports: [{port: 5000, endPort: 6000}]}]`),
      knp('podSelector: {matchLabels: {app: web}}, egress: [{ports: [{port: sql}]}]', 'shop/web'),
    ];
    expect(callersOf('shop/db', [...SHOP, ...policies])).toEqual(['shop/web TCP/5432']);
  });
});

describe('rules together', () => {
  const API = '{podSelector: {matchLabels: {app: api}}}';

  test('each rule keeps its own ports, and policies add up', () => {
    const policies = [
      knp(`${DB}, ingress: [{from: [${WEB}], ports: [{port: 80}]}, {from: [${API}], ports: [{port: 90}]}]`),
      knp(`podSelector: {}, ingress: [{from: [${WEB}], ports: [{port: 81}]}]`, 'shop/more'),
    ];
    expect(callersOf('shop/db', [...SHOP, ...policies])).toEqual(['shop/api TCP/90', 'shop/web TCP/80-81']);
  });

  test('a flow is what both ends allow', () => {
    const policies = [
      knp(`${DB}, ingress: [{from: [${WEB}, ${API}], ports: [{port: 80, endPort: 90}]}]`),
      knp('podSelector: {matchLabels: {app: web}}, egress: [{ports: [{port: 85, endPort: 99}]}]', 'shop/web'),
      knp('podSelector: {matchLabels: {app: api}}, egress: [{ports: [{port: 85, protocol: UDP}]}]', 'shop/api'),
    ];
    expect(callersOf('shop/db', [...SHOP, ...policies])).toEqual(['shop/web TCP/85-90']);
  });

  test('a narrower range lists only what the wider one lacks', () => {
    const rule = (cidr: string, last: number) =>
      `{to: [{ipBlock: {cidr: ${cidr}}}], ports: [{port: 80, endPort: ${last}}]}`;
    const policy = knp(`${DB}, egress: [${rule('10.0.0.0/8', 80)}, ${rule('10.1.0.0/16', 81)}]`);
    expect(calleesOf('shop/db', [...SHOP, policy])).toEqual(['cidr:10.0.0.0/8 TCP/80', 'cidr:10.1.0.0/16 TCP/81']);
  });

  test('an open pod has IPv6 peers once a policy mentions any', () => {
    const policy = knp(`${DB}, ingress: [{from: [{ipBlock: {cidr: "2001:db8::/32"}}]}]`);
    expect(calleesOf('shop/db', [...SHOP, policy])).toEqual(on('all', 'cidr:::/0', ...ANYONE));
  });

  test('a namespace cannot claim the name of another', () => {
    const source = [
      deployment('shop/db'),
      deployment('lab/tool'),
      namespace('lab', { 'kubernetes.io/metadata.name': 'ops' }),
      knp(`${DB}, ingress: [{from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ops}}}]}]`),
    ];
    expect(callersOf('shop/db', source)).toEqual([]);
  });
});
