import { describe, expect, test } from '@jest/globals';
import { app, cidr, expose, gateway, ingress, world } from 'sitewright';
import { stepsOf } from '../emit/support.js';
import { ciliumMesh, data } from '../mcs/support.js';
import { build, type Json } from '../support/compile.js';
import { image } from '../support/fleet.js';
import { api, clustersWith, infra, plainClusters, proxy, rulesOf, web } from './support.js';

const tls = { secret: 'shop-tls' };

describe('a Gateway', () => {
  const via = gateway({ name: 'edge', namespace: infra, address: { a: '172.16.1.29' } });
  const routes = [
    expose({ to: web.port('http'), via, from: world(), host: ['shop.example', '*.shop.example'], tls }),
    expose({ to: api, via, from: world(), host: 'shop.example', path: '/api/', tls }),
    expose({ to: api, via, from: world(), name: 'fallback' }),
  ];
  const output = build(clustersWith('l2'), web, api, routes);
  const { spec } = output.find('a', 'Gateway', 'infra/edge');
  const waits = (name: string) =>
    output.find('a', 'Kustomization', `flux-system/${name}`).spec.dependsOn?.map((each: Json) => each.name);

  test('has listeners for each host, which only the namespaces that publish it may use', () => {
    const listed = spec.listeners.map(({ name, port, hostname, tls, allowedRoutes }: Json) =>
      [name, port, hostname, tls?.certificateRefs[0].name, allowedRoutes.namespaces.selector.matchExpressions[0].values]
        .filter(Boolean)
        .join(' '),
    );
    expect(listed).toEqual([
      'http 80 infra',
      'http-wildcard.shop.example 80 *.shop.example site',
      'https-wildcard.shop.example 443 *.shop.example shop-tls site',
      'http.shop.example 80 shop.example infra,site',
      'https.shop.example 443 shop.example shop-tls infra,site',
    ]);
  });

  test('asks for its address only where one is given', () => {
    expect(spec.infrastructure).toEqual({ annotations: { 'lbipam.cilium.io/ips': '172.16.1.29' } });
    expect(output.find('b', 'Gateway', 'infra/edge').spec).not.toHaveProperty('infrastructure');
  });

  test('serves a host with tls over HTTPS only, on the Service port', () => {
    const [route, redirect] = ['infra/api', 'infra/api.redirect'].map((id) => output.find('a', 'HTTPRoute', id).spec);
    const parent = { name: 'edge', namespace: 'infra' };
    const matches = [{ path: { type: 'PathPrefix', value: '/api' } }];
    expect(route).toEqual({
      parentRefs: [{ ...parent, sectionName: 'https.shop.example' }],
      hostnames: ['shop.example'],
      rules: [{ matches, backendRefs: [{ name: 'api', port: 9000 }] }],
    });
    expect(redirect.parentRefs).toEqual([{ ...parent, sectionName: 'http.shop.example' }]);
    expect(redirect.rules).toEqual([
      { matches, filters: [{ type: 'RequestRedirect', requestRedirect: { scheme: 'https', statusCode: 301 } }] },
    ]);
    expect(output.find('a', 'HTTPRoute', 'site/web').spec.rules[0].backendRefs).toEqual([{ name: 'web', port: 80 }]);
  });

  test("lets in Cilium's ingress identity on the pod port, and not the world", () => {
    expect(output.find('a', 'CiliumNetworkPolicy', 'site/app-web').spec.ingress).toEqual([
      { fromEntities: ['ingress'], toPorts: [{ ports: [{ port: '8080', protocol: 'TCP' }] }] },
    ]);
  });

  test('comes after its CRDs, and so does Cilium', () => {
    expect(waits('platform-gateway-api')).toBeUndefined();
    expect(waits('platform-cilium')).toEqual(['platform-gateway-api']);
    for (const name of ['ns-site', 'ns-infra']) expect(waits(name)).toContain('platform-gateway-api');
    const steps = stepsOf(output.text('a/bootstrap/README.md'));
    const titles = [...steps.keys()];
    expect(titles.indexOf('Install the Gateway API')).toBe(titles.indexOf('Install Cilium') - 1);
    expect(steps.get('Create what the apps refer to')?.commands.join()).toContain(
      '--namespace infra create secret generic shop-tls --type=kubernetes.io/tls',
    );
  });

  test.each([
    ['1.17.18', 'v1.2.0', 5],
    ['1.19.6', 'v1.4.1', 5],
    ['1.20.0', 'v1.6.1', 7],
  ])('Cilium %s gets the Gateway API %s', (version, tag, crds) => {
    const own = build(clustersWith('l2', { version }), web, api, routes);
    expect(own.find('a', 'GitRepository', 'flux-system/gateway-api').spec.ref).toEqual({ tag });
    expect(own.find('a', 'Kustomization', 'flux-system/platform-gateway-api').spec.healthChecks).toHaveLength(crds);
  });

  test('is written the same in any order', () => {
    expect(build(routes.toReversed(), api, web, clustersWith('l2')).files).toEqual(output.files);
  });

  test('leaves no trace in a cluster where nothing is published', () => {
    const pinned = build(clustersWith('l2'), api, expose({ to: api.in('a'), via, from: world() }));
    expect([...pinned.files].filter(([path, text]) => path.startsWith('b/') && /gateway/i.test(path + text))).toEqual(
      [],
    );
  });

  test('that is not for everyone gets a class with the source ranges', () => {
    const own = build(clustersWith('l2'), api, expose({ to: api, via, from: cidr('203.0.113.0/24') }));
    const { gatewayClassName } = own.find('a', 'Gateway', 'infra/edge').spec;
    const { name, namespace, kind } = own.find('a', 'GatewayClass', gatewayClassName).spec.parametersRef;
    expect(own.find('a', kind, `${namespace}/${name}`).spec.service).toEqual({
      loadBalancerSourceRanges: ['203.0.113.0/24'],
      allocateLoadBalancerNodePorts: false,
    });
  });

  test.each([
    ['global-service', { name: 'db', port: 5432 }],
    ['mcs', { group: 'multicluster.x-k8s.io', kind: 'ServiceImport', name: 'db', port: 5432 }],
  ] as const)('follows a shared app into the mesh by %s, and is let in at both ends', (discovery, backend) => {
    const db = app({ name: 'db', namespace: data, image, ports: { sql: 5432 }, share: 'local-first' });
    const edge = gateway({ name: 'edge', namespace: data });
    const own = build(ciliumMesh({ discovery }), db, expose({ to: db.in('a'), via: edge, from: world() }));
    expect(own.find('a', 'HTTPRoute', 'data/db').spec.rules[0].backendRefs).toEqual([backend]);
    expect(own.objects('b', 'HTTPRoute')).toEqual([]);
    expect(rulesOf(own, 'b', 'data/app-db')).toEqual(['from entity:ingress on TCP/5432']);
  });
});

describe.each([
  ['Cilium', clustersWith('l2')],
  ['plain policies', plainClusters],
])('an Ingress with %s', (_name, clusters) => {
  const via = ingress({ className: 'traefik', controller: proxy.port('web', 'tls') });
  const published = expose({ to: web.port('http'), via, from: world(), host: 'shop.example', tls, dns: true });
  const output = build(clusters, web, proxy, published);

  test('names the class, the certificate and the Service port', () => {
    const { spec, metadata } = output.find('a', 'Ingress', 'site/web');
    const backend = { service: { name: 'web', port: { number: 80 } } };
    expect(spec).toEqual({
      ingressClassName: 'traefik',
      tls: [{ hosts: ['shop.example'], secretName: 'shop-tls' }],
      rules: [{ host: 'shop.example', http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }],
    });
    expect(metadata.annotations['external-dns.alpha.kubernetes.io/ttl']).toBe('30');
    expect(output.objects('a', 'GitRepository')).toEqual([]);
  });

  test('allows both hops, and no short cut', () => {
    expect(rulesOf(output, 'a', 'infra/app-proxy')).toEqual([
      'from entity:world on TCP/8000, TCP/8443',
      'to a/site/web on TCP/8080',
    ]);
    expect(rulesOf(output, 'a', 'site/app-web')).toEqual(['from a/infra/proxy on TCP/8080']);
  });
});
