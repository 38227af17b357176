import { app, domain, environment, namespace, owner } from 'sitewright';
import { beta, delta, image, plain } from './clusters.js';

const dev = environment({ name: 'dev', class: 'non-production' });
const staging = environment({ name: 'staging', class: 'non-production' });

export const sales = domain({
  name: 'sales',
  owner: owner({ name: 'sales', groups: { edit: 'sales-developers' } }),
  environments: [dev.in(plain), staging.in(beta)],
});

export const quotes = namespace({ name: 'quotes', domain: sales, quota: { pods: 10 } });

export const mock = app({ name: 'mock', namespace: quotes, environments: [dev], image, ports: { http: 8080 } });

/** In staging, its namespace follows it to the oldest cluster. */
export const pricer = app({
  name: 'pricer',
  namespace: quotes,
  image,
  pinned: [{ environment: staging, clusters: [delta], reason: 'Needs the older API' }],
  overrides: [{ environments: [dev], calls: [mock], env: { RATES: mock.address() } }],
});
