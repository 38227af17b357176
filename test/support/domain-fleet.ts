import type { Fleet } from 'sitewright';
import { image } from './fleet.js';
import { tamperedLanguage, type Tamper } from './full-fleet.js';

/** Two domains that no mesh joins, with a feature branch, a pinned app and a sandbox. It compiles without a diagnostic. */
export function domainFleet(tamper?: Tamper): Fleet {
  const { api, method } = tamperedLanguage(tamper);
  const { allow, app, cluster, domain, environment, expose, loadBalancer, namespace, owner } = api;
  const kubernetes = '1.34.3';
  const lab = cluster({ name: 'lab', kubernetes });
  const live = cluster({ name: 'live', kubernetes, egressCidr: '203.0.113.0/28' });
  const far = cluster({ name: 'far', kubernetes });
  const old = cluster({ name: 'old', kubernetes, hold: 'Old API' });
  const dev = environment({ name: 'dev', class: 'non-production', expires: '2099-01-01' });
  const prod = environment({ name: 'prod', class: 'production', suffix: '' });
  const team = owner({ name: 'team' });
  const all = api.nodePool({ name: 'all', role: 'control-plane', schedulable: true, count: 1, cpu: 8, memory: '32Gi' });
  const play = cluster({
    name: 'play',
    kubernetes,
    class: 'sandbox',
    owner: team,
    expires: '2099-01-01',
    nodes: [all],
  });
  const branch = { name: 'feature/a', namespaces: ['cart'], images: { 'cart/front': image }, expires: '2099-01-01' };
  const sales = domain({
    name: 'sales',
    owner: team,
    environments: [method(dev, 'in', lab), method(prod, 'in', live)],
    branches: { basedOn: dev, list: [branch] },
  });
  const money = domain({ name: 'money', owner: 'team', environments: [dev.in(lab), prod.in(far)] });
  const cart = namespace({
    name: 'cart',
    domain: sales,
    environments: [dev, prod],
    overrides: [{ environments: [dev], reason: 'Debugging', labels: { debug: 'yes' } }],
  });
  const ledger = app({
    name: 'ledger',
    namespace: namespace({ name: 'books', domain: money }),
    image,
    ports: { sql: 5432 },
  });
  const front = app({
    name: 'front',
    namespace: cart,
    image,
    calls: [ledger],
    overrides: [
      { environments: [prod], replicas: 2 },
      { environments: [dev], clusters: [lab], reason: 'Small', replicas: 1 },
    ],
  });
  const pinned = [{ environment: prod, clusters: [old], reason: 'Old API' }];
  const batch = app({ name: 'batch', namespace: cart, environments: [prod], image, pinned });
  const via = loadBalancer({ address: { prod: '198.51.100.9' } });
  return api.fleet({
    name: 'domains',
    include: [
      [ledger, front, batch, play],
      expose({ to: ledger, from: [front], via, host: 'ledger.{environment}.example' }),
      allow({ from: method(ledger, 'in', dev), to: cart, ports: [8080] }),
    ],
  });
}
