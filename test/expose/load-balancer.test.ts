import { describe, expect, test } from '@jest/globals';
import { cidr, expose, loadBalancer, world } from 'sitewright';
import type { ExposeProps } from 'sitewright';
import { build } from '../support/compile.js';
import { clustersWith, plainClusters, rulesOf, web } from './support.js';

const published = (props: Partial<ExposeProps> = {}) => [
  web,
  expose({ to: web.port('http'), via: loadBalancer(), from: world(), ...props }),
];
const office = cidr('203.0.113.0/24').except('203.0.113.64/26');

test('BGP keeps the address of the visitor, so policy names exactly the visitors', () => {
  const output = build(clustersWith('bgp'), published({ to: web.port('syslog', 'http'), from: office }));
  expect(output.warnings).toEqual([]);
  expect(output.find('a', 'Service', 'site/web-external').spec).toEqual({
    type: 'LoadBalancer',
    selector: { 'app.kubernetes.io/name': 'web' },
    ports: [
      { name: 'http', protocol: 'TCP', port: 80, targetPort: 8080 },
      { name: 'syslog', protocol: 'UDP', port: 514, targetPort: 514 },
    ],
    loadBalancerSourceRanges: ['203.0.113.0/26', '203.0.113.128/25'],
    externalTrafficPolicy: 'Local',
    allocateLoadBalancerNodePorts: false,
  });
  expect(rulesOf(output, 'a', 'site/app-web')).toEqual([
    'from cidr:203.0.113.0/24 except 203.0.113.64/26 on TCP/8080, UDP/514',
  ]);
});

test.each([
  ['a tunnel', {}, ['world']],
  ['native routing', { routing: 'native', nativeRoutingCidr: '10.0.0.0/8' }, ['nodes', 'world']],
] as const)('L2 may answer from a node without a pod, which passes the call on by %s', (_name, cni, callers) => {
  const output = build(clustersWith('l2', cni), published());
  expect(output.warnings).toEqual([]);
  expect(output.find('a', 'Service', 'site/web-external').spec).toMatchObject({ externalTrafficPolicy: 'Cluster' });
  expect(rulesOf(output, 'a', 'site/app-web')).toEqual(callers.map((name) => `from entity:${name} on TCP/8080`));
});

test('L2 can limit visitors only at the Service, and says so', () => {
  const output = build(clustersWith('l2'), published({ from: office }));
  expect(output.find('a', 'Service', 'site/web-external').spec.loadBalancerSourceRanges).toHaveLength(2);
  expect(output.warnings.map(({ code }) => code)).toEqual(['wider-than-declared']);
});

test('a cluster without Cilium leaves the address to its own load balancer', () => {
  const output = build(plainClusters, published({ via: loadBalancer({ address: { a: '192.0.2.9' } }) }));
  const { spec, metadata } = output.find('a', 'Service', 'site/web-external');
  expect(spec).toMatchObject({ loadBalancerIP: '192.0.2.9', externalTrafficPolicy: 'Local' });
  expect(spec).not.toHaveProperty('allocateLoadBalancerNodePorts');
  expect(metadata.annotations).toBeUndefined();
  expect(output.find('b', 'Service', 'site/web-external').spec).not.toHaveProperty('loadBalancerIP');
  expect(rulesOf(output, 'a', 'site/app-web')).toEqual(['from entity:world on TCP/8080']);
});

test('in() publishes in some clusters only', () => {
  const output = build(clustersWith('bgp'), published({ to: web.in('b').port('http') }));
  expect(output.find('a', 'Service', 'site/web-external')).toBeUndefined();
  expect(output.find('a', 'CiliumNetworkPolicy', 'site/app-web')).toBeUndefined();
  expect(output.find('b', 'Service', 'site/web-external')).toBeDefined();
});

describe('across sites', () => {
  const prefixed = (settings: Record<string, string>) =>
    Object.fromEntries(
      ['external-dns.alpha.kubernetes.io/', 'external-dns.kubernetes.io/'].flatMap((prefix) =>
        Object.entries(settings).map(([key, value]) => [prefix + key, value]),
      ),
    );

  test('each cluster adds its own record, with a short life', () => {
    const [annotations, dns] = [{ team: 'web' }, { routing: { 'aws-weight': '1' } }];
    const output = build(clustersWith('l2'), published({ host: ['www.example', 'shop.example'], annotations, dns }));
    expect(output.warnings).toEqual([]);
    expect(output.find('b', 'Service', 'site/web-external').metadata.annotations).toEqual({
      ...annotations,
      ...prefixed({ hostname: 'shop.example,www.example', ttl: '30', 'set-identifier': 'b', 'aws-weight': '1' }),
    });
  });

  test.each(['a', 'b'])('%s announces the anycast address from a pool that no other Service can use', (cluster) => {
    const via = loadBalancer({ anycast: '203.0.113.80' });
    const output = build(clustersWith('bgp'), published({ via, host: 'shop.example', dns: { ttlSeconds: 300 } }));
    expect(output.find(cluster, 'Service', 'site/web-external').metadata.annotations).toEqual({
      'lbipam.cilium.io/ips': '203.0.113.80',
      ...prefixed({ hostname: 'shop.example', ttl: '300' }),
    });
    expect(output.find(cluster, 'CiliumLoadBalancerIPPool', 'anycast.site.web-external').spec).toEqual({
      blocks: [{ cidr: '203.0.113.80/32' }],
      serviceSelector: {
        matchLabels: { 'io.kubernetes.service.namespace': 'site', 'io.kubernetes.service.name': 'web-external' },
      },
    });
  });
});

test.each([
  ['1.17.18', 'cilium.io/v2alpha1'],
  ['1.18.12', 'cilium.io/v2'],
])('the BGP objects of Cilium %s refer to each other', (version, apiVersion) => {
  const output = build(clustersWith('bgp', { version }), published());
  const [cluster, peer, advertisement] = ['ClusterConfig', 'PeerConfig', 'Advertisement'].map(
    (kind) => output.objects('a', `CiliumBGP${kind}`)[0],
  );
  expect([cluster, peer, advertisement].map((each) => each.apiVersion)).toEqual([apiVersion, apiVersion, apiVersion]);
  expect(cluster.spec.bgpInstances).toMatchObject([
    {
      localASN: 64512,
      peers: [{ peerAddress: '172.16.1.254', peerASN: 64496, peerConfigRef: { name: peer.metadata.name } }],
    },
  ]);
  expect(peer.spec.families).toEqual([
    { afi: 'ipv4', safi: 'unicast', advertisements: { matchLabels: advertisement.metadata.labels } },
  ]);
  expect(advertisement.spec.advertisements[0].selector).toBeDefined();
  const [values] = output.documents('a/bootstrap/cilium-values.yaml');
  expect([values.bgpControlPlane, values.l2announcements]).toEqual([{ enabled: true }, undefined]);
});
