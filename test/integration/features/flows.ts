import { allow, anyPod, apiServer, app, cidr, fqdn, nodes, world } from 'sitewright';
import { agents, alpha, beta, kubeSystem, legacy, operators, shop } from './clusters.js';
import { cache, db, issuer, web } from './workloads.js';

/** No two are adjacent, or they would merge into a range. Cilium takes 40 in one entry. */
const manyPorts = Array.from({ length: 45 }, (_, index) => 7000 + 2 * index);

export const scraper = app({ name: 'scraper', namespace: operators, selector: { app: 'scraper' }, service: 'metrics' });

/** Isolated in a namespace that is otherwise open. */
export const dashboard = app({
  name: 'dashboard',
  namespace: kubeSystem,
  selector: { 'k8s-app': 'dashboard' },
  defaultDeny: true,
  calls: [apiServer(), nodes(10250)],
});

export const onEveryCni = [
  allow({ from: world(), to: web.port('http', 'quic'), reason: 'Public: "yes" #1', expires: '2099-01-01' }),
  allow({ from: cidr(['10.20.0.0/16', '2001:db8:20::/48']).except('10.20.9.0/24'), to: web.port('diameter') }),
  allow({ from: nodes(), to: db }),
  allow({ from: anyPod(), to: web.port('alias') }),
  allow({ from: apiServer(), to: issuer.port('webhook') }),
  allow({ from: scraper, to: shop, ports: [9090, 'UDP/9000-9010'] }),
  allow({ from: operators, to: 'shop/db:sql' }),
  allow({ from: shop, to: cidr('203.0.113.0/24', 'UDP/514') }),
  allow({ from: web, to: [world(443, 'TCP/8000-8100'), anyPod(4317), nodes('SCTP/9899'), apiServer()] }),
  allow({ from: web, to: cidr(['0.0.0.0/0', '::/0'], manyPorts).except('10.0.0.0/8', 'fd00::/8') }),
  allow({ from: db, to: cidr('2001:db8:30::/48', 'all') }),
];

export const onCilium = [
  allow({
    from: web.in(alpha, beta),
    to: [fqdn('api.bank.example', 443), fqdn('*.cdn.example', 443), fqdn('**.mirror.example', 'all'), cache],
  }),
  allow({
    from: agents.in(alpha),
    to: cache.in(beta),
    http: [{ method: ['GET', 'HEAD'], path: '/keys/.*' }, { method: 'PUT' }, { path: '/health' }],
  }),
  allow({ from: legacy, to: shop.in(alpha), ports: manyPorts, http: { method: 'GET' } }),
];
