import type { Fleet } from 'sitewright';
import type { Json } from './compile.js';
import { image } from './fleet.js';
import { tamperedLanguage, type Method, type Tamper } from './full-fleet.js';

function bridged({ app, cluster, namespace, site, submariner }: Json, method: Method): Json[] {
  const paris = site({ name: 'paris' });
  const [one, two] = ['one', 'two'].map((name, index) => {
    const ranges = { podCidr: '10.244.0.0/16', serviceCidr: '10.96.0.0/16' };
    return cluster({ name, site: paris, kubernetes: '1.34.3', apiEndpoint: `172.18.${index}.1:6443`, ...ranges });
  });
  const gateways = [{ node: 'a', publicAddress: '198.51.100.7', bandwidthMbps: 1000 }, 'b'];
  const bridge = submariner({
    name: 'bridge',
    broker: one,
    members: [
      { cluster: one, globalCidr: '244.1.0.0/16', cni: 'calico', gateways },
      { cluster: two, globalCidr: '244.2.0.0/16', clusterId: 'second', gateways: ['a', 'b'] },
    ],
    encryption: 'wireguard',
    nat: true,
    version: '0.19.0',
    waive: { 'wider-than-declared': 'Known' },
  });
  const books = namespace({ name: 'books', clusters: [one, two] });
  const ports = { sql: 5432 };
  const ledger = app({
    name: 'ledger',
    namespace: books,
    clusters: [one],
    kind: 'StatefulSet',
    image,
    ports,
    share: 'balanced',
  });
  const env = { FIRST: method(ledger.address(), 'pod', 0) };
  return [
    bridge,
    ledger,
    app({ name: 'clerk', namespace: books, image, env, calls: [{ to: ledger, bandwidthMbps: 5 }] }),
  ];
}

function published({
  app,
  cilium,
  cluster,
  expose,
  gateway,
  ingress,
  loadBalancer,
  namespace,
  world,
  cidr,
}: Json): Json[] {
  const peers = [{ address: '172.19.0.254', asn: 64496 }];
  const bgp = { asn: 64512, peers, nodeSelector: { edge: 'yes' }, holdTimeSeconds: 30, passwordSecret: 'bgp' };
  const crds = { gatewayApi: { repository: 'https://git.example/gateway-api', tag: 'v1.4.1' }, mcsApi: false };
  const cni = cilium({ install: false, loadBalancer: { cidr: '172.19.0.16/28', announce: 'bgp', bgp }, crds });
  const blog = namespace({ name: 'blog', clusters: [cluster({ name: 'edge', kubernetes: '1.34.3', cni })] });
  const [to, controller] = ['pages', 'proxy'].map((name) =>
    app({ name, namespace: blog, image, ports: { http: 8080 }, nodeSelector: { edge: 'yes' } }),
  );
  const via = gateway({ name: 'edge', namespace: blog, address: { edge: '172.19.0.29' } });
  const route = { host: ['blog.example'], path: '/a', tls: { secret: 'tls' }, dns: { ttlSeconds: 5 } };
  return [
    to,
    controller,
    expose({
      to,
      via,
      from: [cidr('203.0.113.0/24')],
      ...route,
      name: 'route',
      annotations: { a: 'b' },
      reason: 'Readers',
    }),
    expose({ to, via: ingress({ className: 'proxy', controller }), from: world(), expires: '2099-01-01' }),
    expose({ to: controller, via: loadBalancer({ anycast: '198.51.100.80' }), from: world() }),
  ];
}

/** What the full fleet leaves out: Submariner, and each way to publish. It compiles without a diagnostic too. */
export function federatedFleet(tamper?: Tamper): Fleet {
  const { api, method } = tamperedLanguage(tamper);
  return api.fleet({ name: 'federated', include: [bridged(api, method), published(api)] });
}
