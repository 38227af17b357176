import { describe, expect, test } from '@jest/globals';
import { allow, anyPod, apiServer, app, cidr, cluster, fqdn, namespace, nodes, world } from 'sitewright';
import type { Cluster, PeerRef } from 'sitewright';
import { build, codesOf, type Json } from '../support/compile.js';
import { east, image } from '../support/fleet.js';
import { CLUSTER_LABEL, endpoint, halvesOf, lab, NAME_LABEL, NAMESPACE_LABEL } from '../support/policies.js';
import { policy, tcp } from '../support/policies.js';

function setting(where: Cluster) {
  const shop = namespace({ name: 'shop', clusters: [where] });
  const data = namespace({ name: 'data', clusters: [where] });
  return [
    app({ name: 'web', namespace: shop, image }),
    app({ name: 'db', namespace: data, image }),
    app({ name: 'old', namespace: data, selector: { app: 'old', tier: 'back' } }),
  ];
}

/** The policy of shop/web, once it may call `peer` and be called by it. */
function rulesWith(where: Cluster, peer: PeerRef): Json {
  const output = build(
    setting(where),
    allow({ from: 'shop/web', to: peer, ports: 443 }),
    allow({ from: peer, to: 'shop/web', ports: 8080 }),
  );
  expect(output.warnings).toEqual([]);
  return policy(output, where.name, 'shop/app-web').spec;
}

function egressTo(where: Cluster, ...to: PeerRef[]): Json {
  return policy(build(setting(where), allow({ from: 'shop/web', to })), where.name, 'shop/app-web').spec.egress;
}

const inNamespace = (name: string) => ({ matchLabels: { 'kubernetes.io/metadata.name': name } });
const blocks = (...list: Json[]) => list.map((ipBlock) => ({ ipBlock }));

const V4 = { cidr: '172.20.0.0/16', except: ['172.20.1.0/24', '172.20.9.9/32'] };
const V6 = { cidr: '2001:db8::/32', except: ['2001:db8:dead::/48'] };

const PEERS: { name: string; peer: PeerRef; field: string; cilium: Json; plain: Json }[] = [
  {
    name: 'a generated app',
    peer: 'data/db',
    field: 'Endpoints',
    cilium: [endpoint('east', 'data', 'db')],
    plain: [{ namespaceSelector: inNamespace('data'), podSelector: { matchLabels: { [NAME_LABEL]: 'db' } } }],
  },
  {
    name: 'an app with a selector',
    peer: 'data/old',
    field: 'Endpoints',
    cilium: [{ matchLabels: { ...endpoint('east', 'data').matchLabels, app: 'old', tier: 'back' } }],
    plain: [{ namespaceSelector: inNamespace('data'), podSelector: { matchLabels: { app: 'old', tier: 'back' } } }],
  },
  {
    name: 'a namespace',
    peer: 'data',
    field: 'Endpoints',
    cilium: [endpoint('east', 'data')],
    plain: [{ namespaceSelector: inNamespace('data') }],
  },
  {
    name: 'any pod',
    peer: anyPod(),
    field: 'Endpoints',
    // Without the expression, Cilium would confine the peer to the policy's own namespace.
    cilium: [
      { matchLabels: { [CLUSTER_LABEL]: 'east' }, matchExpressions: [{ key: NAMESPACE_LABEL, operator: 'Exists' }] },
    ],
    plain: [{ namespaceSelector: {} }],
  },
  {
    name: 'a range',
    peer: cidr('203.0.113.0/24'),
    field: 'CIDRSet',
    cilium: [{ cidr: '203.0.113.0/24' }],
    plain: blocks({ cidr: '203.0.113.0/24' }),
  },
  {
    name: 'an IPv4 range with exceptions',
    peer: cidr('172.20.0.0/16').except('172.20.9.9/32').except(['172.20.1.0/24', '172.20.1.128/25']),
    field: 'CIDRSet',
    cilium: [V4],
    plain: blocks(V4),
  },
  {
    name: 'an IPv6 range with an exception',
    peer: cidr('2001:0DB8:0::/32').except('2001:db8:DEAD::/48'),
    field: 'CIDRSet',
    cilium: [V6],
    plain: blocks(V6),
  },
  {
    name: 'both families, each with its own exceptions',
    peer: cidr([V6.cidr, V4.cidr, '172.20.128.0/17']).except(V6.except, V4.except),
    field: 'CIDRSet',
    cilium: [V4, V6],
    plain: blocks(V4, V6),
  },
  {
    name: 'the world',
    peer: world(),
    field: 'Entities',
    cilium: ['world'],
    plain: blocks({ cidr: '0.0.0.0/0', except: ['10.9.0.0/16', '172.16.9.0/24'] }),
  },
  {
    name: 'the nodes',
    peer: nodes(),
    field: 'Entities',
    cilium: ['host', 'remote-node'],
    plain: blocks({ cidr: '172.16.9.0/24' }),
  },
  {
    name: 'the API server',
    peer: apiServer(),
    field: 'Entities',
    cilium: ['kube-apiserver'],
    plain: blocks({ cidr: '172.16.9.1/32' }, { cidr: '172.16.9.2/32' }),
  },
];

describe.each(PEERS)('$name, as target and as caller', ({ peer, field, cilium, plain }) => {
  test('with Cilium', () => {
    expect(rulesWith(east, peer)).toEqual({
      endpointSelector: { matchLabels: { [NAME_LABEL]: 'web' } },
      egress: [{ [`to${field}`]: cilium, toPorts: tcp(443) }],
      ingress: [{ [`from${field}`]: cilium, toPorts: tcp(8080) }],
    });
  });

  test('with plain policies', () => {
    expect(rulesWith(lab, peer)).toEqual({
      podSelector: { matchLabels: { [NAME_LABEL]: 'web' } },
      policyTypes: ['Ingress', 'Egress'],
      egress: [{ to: plain, ports: [{ protocol: 'TCP', port: 443 }] }],
      ingress: [{ from: plain, ports: [{ protocol: 'TCP', port: 8080 }] }],
    });
  });
});

describe('host names', () => {
  test('are matched exactly unless they hold a star, in lower case and without a final dot', () => {
    expect(
      egressTo(east, fqdn('API.Bank.example.', 443), fqdn('*.cdn.example', 443), fqdn('**.s3.example', 443)),
    ).toEqual([
      { toFQDNs: [{ matchPattern: '**.s3.example' }], toPorts: tcp(443) },
      { toFQDNs: [{ matchPattern: '*.cdn.example' }], toPorts: tcp(443) },
      { toFQDNs: [{ matchName: 'api.bank.example' }], toPorts: tcp(443) },
    ]);
  });

  test('make Cilium watch the DNS of the calling namespace, and of no other', () => {
    const output = build(setting(east), allow({ from: 'shop/web', to: fqdn('api.bank.example', 443) }));
    const toEndpoints = [{ matchLabels: { ...endpoint('east', 'kube-system').matchLabels, 'k8s-app': 'kube-dns' } }];
    const ports = [
      { port: '53', protocol: 'TCP' },
      { port: '53', protocol: 'UDP' },
    ];
    expect(policy(output, 'east', 'shop/allow-dns').spec).toEqual({
      endpointSelector: {},
      egress: [{ toEndpoints, toPorts: [{ ports, rules: { dns: [{ matchPattern: '*' }] } }] }],
    });
    expect(policy(output, 'east', 'data/allow-dns').spec.egress).toEqual([{ toEndpoints, toPorts: [{ ports }] }]);
  });

  test.each([
    ['its namespace', 'shop'],
    ['any pod', anyPod()],
  ])('are watched for an app that isolates itself, when the caller is %s', (_, from) => {
    const shop = namespace({ name: 'shop', clusters: [east], defaultDeny: false });
    const web = app({ name: 'web', namespace: shop, image, defaultDeny: true });
    const output = build(web, allow({ from, to: fqdn('api.bank.example', 443) }));
    const [dns, ...others] = policy(output, 'east', 'shop/app-web').spec.egress;
    expect(dns.toPorts[0].rules).toEqual({ dns: [{ matchPattern: '*' }] });
    expect(others).toEqual([{ toFQDNs: [{ matchName: 'api.bank.example' }], toPorts: tcp(443) }]);
  });

  test.each(['db.data.svc.cluster.local', '*.data.svc.cluster.local', 'db.data.svc', 'db.data.svc.clusterset.local'])(
    'cannot stand for the Service %s, whose pods no address rule matches',
    (name) => {
      expect(codesOf(setting(east), allow({ from: 'shop/web', to: fqdn(name, 5432) }))).toEqual([
        'cidr-inside-cluster',
      ]);
    },
  );
});

describe('the API server', () => {
  test('is called on the port of each cluster’s own endpoint', () => {
    const tools = namespace({ name: 'tools', clusters: [east, lab] });
    expect(halvesOf(build(app({ name: 'operator', namespace: tools, image, calls: [apiServer()] })))).toEqual([
      'east/tools/operator -> entity:kube-apiserver TCP/6443',
      'lab/tools/operator -> cidr:172.16.9.1/32 TCP/8443',
      'lab/tools/operator -> cidr:172.16.9.2/32 TCP/8443',
    ]);
  });

  test('is called on the given ports in place of that one', () => {
    expect(egressTo(east, apiServer(443))).toEqual([{ toEntities: ['kube-apiserver'], toPorts: tcp(443) }]);
  });

  test('calls a webhook on its pod port', () => {
    const tools = namespace({ name: 'tools', clusters: [east, lab] });
    const hook = app({ name: 'hook', namespace: tools, image, ports: { https: { port: 443, targetPort: 9443 } } });
    expect(halvesOf(build(hook, allow({ from: apiServer(), to: hook })))).toEqual([
      'east/tools/hook <- entity:kube-apiserver TCP/9443',
      'lab/tools/hook <- cidr:172.16.9.1/32 TCP/9443',
      'lab/tools/hook <- cidr:172.16.9.2/32 TCP/9443',
    ]);
  });
});

describe('the world without Cilium', () => {
  test('covers each family that the pods have', () => {
    const dual = cluster({
      name: 'dual',
      kubernetes: '1.34.3',
      podCidr: ['fd00:9::/48', '10.9.0.0/16'],
      nodeCidr: ['172.16.9.0/24', 'fd00:1::/64'],
    });
    expect(egressTo(dual, world(443))[0].to).toEqual(
      blocks(
        { cidr: '0.0.0.0/0', except: ['10.9.0.0/16', '172.16.9.0/24'] },
        { cidr: '::/0', except: ['fd00:1::/64', 'fd00:9::/48'] },
      ),
    );
  });

  test('leaves out the pods of the fleet’s other clusters', () => {
    expect(halvesOf(build(setting(lab), east, allow({ from: 'shop/web', to: world(443) })))).toEqual([
      'lab/shop/web -> cidr:0.0.0.0/0-10.1.0.0/16-10.9.0.0/16-172.16.9.0/24 TCP/443',
    ]);
  });
});

test.each([east, lab])('a flow to the world in $name adds no rule to any other workload', (where) => {
  const halves = halvesOf(build(setting(where), allow({ from: 'shop/web', to: world('all') })));
  expect(halves).toEqual([expect.stringMatching(`^${where.name}/shop/web -> \\S+ all$`)]);
});
