import { expect, test } from '@jest/globals';
import { app, cilium, domain, expose, gateway, ingress, loadBalancer, namespace, text } from 'sitewright';
import type { ExposeProps } from 'sitewright';
import { build, codesOf, type Output } from '../support/compile.js';
import { books, cart, clusterNumber, dev, flowsOf, image, live1, live2, prod, sales, team, test1 } from './support.js';

const ports = { http: { port: 80, targetPort: 8080 } };
const ledger = app({ name: 'ledger', namespace: books, image, ports });
const web = app({
  name: 'web',
  namespace: cart,
  image,
  calls: [ledger],
  env: { URL: text`http://${ledger.address()}/` },
});
const idle = app({ name: 'idle', namespace: cart, image });
const via = loadBalancer({ address: { dev: '192.0.2.1', staging: '192.0.2.2', prod: '192.0.2.3' } });

const urlIn = (output: Output, cluster: string, id: string) =>
  output.find(cluster, 'Deployment', id).spec.template.spec.containers[0].env[0].value;

test.each<[string, ExposeProps['from']]>([
  ['its domain', sales],
  ['its namespace', cart],
  ['the app', web],
  ['its name', 'cart/web'],
])('a call to another domain has policy at both ends, for a caller that is admitted by %s', async (_, from) => {
  expect(await flowsOf(ledger, web, idle, expose({ to: ledger, from, via }))).toEqual([
    'cidr:172.16.1.0/24 -> test2/books-dev/ledger TCP/8080',
    'cidr:172.16.1.0/24 -> test2/books-staging/ledger TCP/8080',
    'cidr:172.16.2.0/24 -> live2/books-prod/ledger TCP/8080',
    'live1/cart-prod/web -> cidr:192.0.2.3/32 TCP/80',
    'test1/cart-dev/web -> cidr:192.0.2.1/32 TCP/80',
    'test1/cart-staging/web -> cidr:192.0.2.2/32 TCP/80',
  ]);
});

test("the load balancer admits the caller's cluster, and the address leads to it", () => {
  const output = build(ledger, web, expose({ to: ledger, from: sales, via }));
  expect(output.find('live2', 'Service', 'books-prod/ledger-external').spec).toMatchObject({
    loadBalancerIP: '192.0.2.3',
    loadBalancerSourceRanges: ['172.16.2.0/24'],
  });
  expect(urlIn(output, 'test1', 'cart-staging/web')).toBe('http://192.0.2.2:80/');
});

test('a host has the name of each environment, and is what callers dial', () => {
  const output = build(ledger, web, expose({ to: ledger, from: sales, via, host: 'ledger.{environment}.example' }));
  expect(urlIn(output, 'test1', 'cart-dev/web')).toBe('http://ledger.dev.example:80/');
  expect(output.text('live2/namespaces/books-prod/ledger.expose.yaml')).toContain('hostname: ledger.prod.example');
});

test('an environment whose callers share the cluster publishes nothing', async () => {
  const near = domain({ name: 'near', owner: team, environments: [dev.in(test1), prod.in(live2)] });
  const api = app({ name: 'api', namespace: namespace({ name: 'near', domain: near }), image, ports });
  const caller = app({ name: 'caller', namespace: cart, environments: [dev, prod], image, calls: [api] });
  const fleet = [api, caller, expose({ to: api, from: caller, via: loadBalancer({ address: '192.0.2.9' }) })];
  expect(await flowsOf(fleet)).toEqual([
    'cidr:172.16.2.0/24 -> live2/near-prod/api TCP/8080',
    'live1/cart-prod/caller -> cidr:192.0.2.9/32 TCP/80',
    'test1/cart-dev/caller -> test1/near-dev/api TCP/8080',
  ]);
  expect(build(fleet).files.has('test1/namespaces/near-dev/api.expose.yaml')).toBe(false);
});

const callerIn = (home: ReturnType<typeof clusterNumber>, target: ReturnType<typeof app<'http'>>) =>
  app({
    name: 'caller',
    namespace: namespace({ name: 'home', clusters: [home] }),
    image,
    calls: [target],
    env: { URL: target.address() },
  });
const apiIn = (host: ReturnType<typeof clusterNumber>) =>
  app({ name: 'api', namespace: namespace({ name: 'far', clusters: [host] }), image, ports });

test('a cluster behind NAT is admitted by its egressCidr, with no domain at all', async () => {
  const [home, api] = [clusterNumber(7, 'home', { egressCidr: '203.0.113.7/32' }), apiIn(live2)];
  expect(
    await flowsOf(
      api,
      callerIn(home, api),
      expose({ to: api, from: home, via: loadBalancer({ address: '192.0.2.9' }) }),
    ),
  ).toEqual(['cidr:203.0.113.7/32 -> live2/far/api TCP/8080', 'home/home/caller -> cidr:192.0.2.9/32 TCP/80']);
});

test('an IPv6 address is dialled in brackets', () => {
  const [home, host] = [1, 2].map((n) =>
    clusterNumber(n, `six${n}`, { podCidr: `fd00:${n}::/56`, nodeCidr: `2001:db8:${n}::/64` }),
  );
  const api = apiIn(host);
  const output = build(
    api,
    callerIn(home, api),
    expose({ to: api, from: home, via: loadBalancer({ address: '2001:db8:9::1' }) }),
  );
  expect(urlIn(output, 'six1', 'home/caller')).toBe('[2001:db8:9::1]:80');
});

const withCilium = (number: number, name: string) =>
  clusterNumber(number, name, {
    apiEndpoint: `172.16.${number}.1:6443`,
    cni: cilium({ version: '1.19.6', loadBalancer: { cidr: `192.0.${number}.16/28`, announce: 'l2' } }),
  });

test('a Gateway with TLS is dialled on 443, by name where it has no fixed address', async () => {
  const [home, api] = [withCilium(7, 'home'), apiIn(withCilium(8, 'host'))];
  const caller = callerIn(home, api);
  const edge = gateway({ name: 'edge', namespace: 'far' });
  const fleet = [
    api,
    caller,
    expose({ to: api, from: caller, via: edge, host: 'api.example', tls: { secret: 'api' } }),
  ];
  expect(await flowsOf(fleet)).toContain('home/home/caller -> fqdn:api.example TCP/443');
  expect(urlIn(build(fleet), 'home', 'home/caller')).toBe('api.example:443');
});

test("an Ingress is dialled at its controller's load balancer", async () => {
  const api = apiIn(live2);
  const caller = callerIn(live1, api);
  const proxy = app({ name: 'proxy', namespace: 'far', image, ports: { web: { port: 80, targetPort: 8000 } } });
  const published = [
    expose({ to: proxy, from: caller, via: loadBalancer({ address: '192.0.2.9' }) }),
    expose({ to: api, from: caller, via: ingress({ className: 'proxy', controller: proxy }), host: 'api.example' }),
  ];
  expect(await flowsOf(api, caller, proxy, published)).toEqual([
    'cidr:172.16.2.0/24 -> live2/far/proxy TCP/8000',
    'live1/home/caller -> cidr:192.0.2.9/32 TCP/80',
    'live2/far/proxy -> live2/far/api TCP/8080',
  ]);
});

test('a Gateway that serves production too lets non-production into it, unless each environment has its own', () => {
  const [near, far] = [withCilium(7, 'near'), withCilium(8, 'far')].map((home) =>
    namespace({
      name: home.name,
      domain: domain({ name: home.name, owner: team, environments: [dev.in(home), prod.in(home)] }),
    }),
  );
  const api = app({ name: 'api', namespace: far, image, ports });
  const caller = app({ name: 'caller', namespace: near, image, calls: [api] });
  const codesVia = (home: typeof far) => {
    const edge = gateway({ name: 'edge', namespace: home });
    return codesOf(api, caller, expose({ to: api, from: caller, via: edge, host: 'api.{environment}.example' }));
  };
  expect(codesVia(namespace({ name: 'edge', clusters: ['far'] })).sort()).toEqual([
    'crosses-into-production',
    'entrance-shared',
  ]);
  expect(codesVia(far)).toEqual([]);
});

test('an address that many branches ask for is one error for each, not for each pair', () => {
  const branches = { basedOn: dev, list: ['a', 'b', 'c', 'd'] };
  const home = namespace({
    name: 'home',
    domain: domain({ name: 'home', owner: team, environments: [dev.in(test1)], branches }),
  });
  const api = app({ name: 'api', namespace: home, image, ports });
  const codes = codesOf(api, expose({ to: api, from: live1, via: loadBalancer({ address: '192.0.2.9' }) }));
  expect(codes).toEqual(Array(4).fill('duplicate-address'));
});
