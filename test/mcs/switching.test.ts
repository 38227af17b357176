import { expect, test } from '@jest/globals';
import { allow, app, cilium, cluster, clusterMesh, fleet, namespace, site, submariner, world } from 'sitewright';
import { diagnosticsOf } from '../support/compile.js';
import { image } from '../support/fleet.js';

// The clusters, apps and flows stay as they are. Only the mesh declaration changes.

const paris = site({ name: 'paris' });
const [a, b] = ['a', 'b'].map((name, index) =>
  cluster({
    name,
    site: paris,
    kubernetes: '1.35.0',
    apiEndpoint: `172.16.${index}.1:6443`,
    podCidr: `10.${index}.0.0/16`,
    serviceCidr: `10.10${index}.0.0/16`,
    cni: cilium({ version: '1.19.6', kubeProxyReplacement: false, loadBalancer: { cidr: `172.16.${index}.16/28` } }),
  }),
);
const shop = namespace({ name: 'shop', clusters: [a, b] });
const ports = { http: { port: 80, targetPort: 8080 } };
const api = app({ name: 'api', namespace: shop, image, ports, share: 'local-first' });
const web = app({ name: 'web', namespace: shop, image, ports, calls: [api], env: { API: api.address() } });
const apps = [api, web, allow({ from: world(), to: web })];

const members = [a, b].map((each, index) => ({ cluster: each, id: index + 1, address: `172.16.${index}.17` }));
const waive = { 'unsupported-cni': 'Tried by hand' };

test.each([
  ['no mesh', []],
  ['global Services', [clusterMesh({ name: 'ab', members })]],
  ['MCS', [clusterMesh({ name: 'ab', members, discovery: 'mcs' })]],
  ['Submariner', [submariner({ name: 'ab', broker: a, members: [a, b], waive })]],
])('the same apps compile and verify with %s', (_name, mesh) => {
  const errors = diagnosticsOf(fleet({ name: 'test', include: [apps, mesh] })).filter(
    (each) => each.severity === 'error',
  );
  expect(errors).toEqual([]);
});
