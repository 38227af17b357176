// The example that the source language is defined by. Outside checks rely on it compiling as it stands.
import {
  allow,
  apiServer,
  app,
  cidr,
  cilium,
  cluster,
  clusterMesh,
  fleet,
  fqdn,
  link,
  namespace,
  site,
  world,
} from 'sitewright';

const fullsave = site({ name: 'fullsave' });
const tdf = site({ name: 'tdf' });
const fibre = link({ between: [fullsave, tdf], rttMs: 6, mtu: 1500 });

const toulouse = cluster({
  name: 'toulouse',
  site: fullsave,
  kubernetes: '1.34.3',
  apiEndpoint: '192.0.2.1:6443',
  podCidr: '10.1.0.0/16',
  serviceCidr: '10.101.0.0/16',
  cni: cilium({ version: '1.19.6', loadBalancer: { cidr: '192.0.2.16/28', announce: 'l2' } }),
});
const bordeaux = cluster({
  name: 'bordeaux',
  site: tdf,
  kubernetes: '1.34.3',
  apiEndpoint: '198.51.100.1:6443',
  podCidr: '10.2.0.0/16',
  serviceCidr: '10.102.0.0/16',
  cni: cilium({ version: '1.19.6', loadBalancer: { cidr: '198.51.100.16/28', announce: 'l2' } }),
});
const france = clusterMesh({
  name: 'france',
  members: [
    { cluster: toulouse, id: 1, address: '192.0.2.17' },
    { cluster: bordeaux, id: 2, address: '198.51.100.17' },
  ],
});

const shop = namespace({ name: 'shop', clusters: [toulouse, bordeaux] });
const monitoring = namespace({
  name: 'monitoring',
  clusters: [toulouse, bordeaux],
  podSecurity: { enforce: 'baseline' },
});

const payment = app({
  name: 'payment',
  namespace: shop,
  clusters: [toulouse],
  share: 'local-first',
  image: 'registry.example/payment:1.4.2',
  ports: { grpc: 50051, metrics: 9090 },
  calls: [fqdn('api.bank.example', 443)],
});
const frontend = app({
  name: 'frontend',
  namespace: shop,
  replicas: 3,
  image: 'registry.example/frontend:2.0.0',
  ports: { http: { port: 80, targetPort: 8080 }, metrics: 9090 },
  calls: [payment.port('grpc'), cidr('203.0.113.0/24', 'UDP/514')],
  env: { PAYMENT_ADDR: payment.address('grpc') },
});
const prometheus = app({
  name: 'prometheus',
  namespace: monitoring,
  selector: { app: 'prometheus' },
  calls: [apiServer()],
});

export default fleet({
  name: 'boutique',
  include: [
    fibre,
    france,
    payment,
    frontend,
    prometheus,
    allow({ from: world(), to: frontend.port('http'), reason: 'Public shop' }),
    allow({ from: prometheus, to: shop, ports: [9090], reason: 'Scraping' }),
  ],
});
