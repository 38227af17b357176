import { allow, app, cilium, cluster, clusterMesh, fqdn, link, namespace, site, submariner } from 'sitewright';
import type { FleetProps } from 'sitewright';

const image = 'registry.example/app:1.0.0';

/** One cluster with plain NetworkPolicies. */
export function plainFleet(): FleetProps['include'] {
  const paris = cluster({ name: 'paris', kubernetes: '1.34.3' });
  const shop = namespace({ name: 'shop', clusters: [paris] });
  const data = namespace({ name: 'data', clusters: [paris] });
  const db = app({
    name: 'db',
    namespace: data,
    image,
    ports: { sql: 5432 },
    kind: 'StatefulSet',
  });
  const api = app({ name: 'api', namespace: shop, image, ports: { grpc: 9000 }, calls: [db.port('sql')] });
  const web = app({
    name: 'web',
    namespace: shop,
    image,
    ports: { http: { port: 80, targetPort: 8080 } },
    calls: [api.port('grpc')],
  });
  return [db, api, web];
}

/** `payment` runs in paris alone, and is called from both clusters. */
export function meshFleet(discovery: 'global-service' | 'mcs' = 'global-service'): FleetProps['include'] {
  const members = ['paris', 'lyon'].map((name, index) => ({
    id: index + 1,
    address: `192.0.2.${index + 17}`,
    cluster: cluster({
      name,
      site: site({ name }),
      kubernetes: '1.34.3',
      apiEndpoint: `192.0.2.${index + 1}:6443`,
      podCidr: `10.${index + 1}.0.0/16`,
      serviceCidr: `10.${index + 101}.0.0/16`,
      cni: cilium({ version: '1.19.6', loadBalancer: { cidr: `192.0.2.${index + 17}/32`, announce: 'l2' } }),
    }),
  }));
  const shop = namespace({ name: 'shop', clusters: ['paris', 'lyon'] });
  const calls = [fqdn('api.bank.example', 443)];
  const payment = app({
    name: 'payment',
    namespace: shop,
    clusters: ['paris'],
    share: 'balanced',
    image,
    ports: { grpc: 50051 },
    calls,
  });
  const web = app({ name: 'web', namespace: shop, image, ports: { http: 8080 }, calls: [payment.port('grpc')] });
  return [
    link({ between: ['paris', 'lyon'], rttMs: 6, mtu: 1500 }),
    clusterMesh({ name: 'france', members, discovery }),
    payment,
    web,
  ];
}

/** Adds a `helm` app and a `selector` app to the plain cluster. */
export function chartFleet(): FleetProps['include'] {
  const cache = app({
    name: 'cache',
    namespace: 'shop',
    helm: { repository: 'https://charts.example', chart: 'cache', version: '1.0.0' },
    selector: { role: 'cache' },
    ports: { redis: 6379, metrics: 9121 },
  });
  const agent = app({ name: 'agent', namespace: 'shop', selector: { app: 'agent' }, calls: [cache.port('metrics')] });
  return [...plainFleet(), cache, agent, allow({ from: 'shop/api', to: cache.port('redis'), reason: 'Sessions' })];
}

/** Under Globalnet, `web` in both clusters calls port 80 of `catalogue`, which runs in north on 8080. */
export function submarinerFleet(): FleetProps['include'] {
  const members = ['north', 'west'].map((name, index) => ({
    cni: 'calico' as const,
    globalCidr: `244.${index + 1}.0.0/16`,
    gateways: [{ node: `${name}-edge` }],
    cluster: cluster({
      name,
      site: site({ name }),
      kubernetes: '1.34.3',
      apiEndpoint: `192.0.2.${index + 1}:6443`,
      podCidr: '10.244.0.0/16',
      serviceCidr: '10.96.0.0/12',
    }),
  }));
  const shop = namespace({ name: 'shop', clusters: ['north', 'west'] });
  const stock = namespace({ name: 'stock', clusters: ['north'] });
  const ports = { http: { port: 80, targetPort: 8080 } };
  const catalogue = app({ name: 'catalogue', namespace: stock, share: 'local-first', image, ports });
  const web = app({ name: 'web', namespace: shop, image, calls: [catalogue.port('http')] });
  const bridge = submariner({ name: 'bridge', broker: 'north', version: '0.24.1', members });
  return [link({ between: ['north', 'west'], rttMs: 6, mtu: 1500 }), bridge, catalogue, web];
}
