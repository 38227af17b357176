import { cilium, cluster, clusterMesh, namespace, site } from 'sitewright';

// What most tests, and the examples of the rules, take for granted.

export const image = 'registry.example/web:1.0.0';

export const paris = site({ name: 'paris' });

export const east = cluster({
  name: 'east',
  site: paris,
  kubernetes: '1.34.3',
  apiEndpoint: '192.0.2.1:6443',
  podCidr: '10.1.0.0/16',
  serviceCidr: '10.101.0.0/16',
  cni: cilium({ version: '1.19.6', loadBalancer: { cidr: '192.0.2.16/28', announce: 'l2' } }),
});

export const west = cluster({
  name: 'west',
  site: paris,
  kubernetes: '1.34.3',
  apiEndpoint: '198.51.100.1:6443',
  podCidr: '10.2.0.0/16',
  serviceCidr: '10.102.0.0/16',
  cni: cilium({ version: '1.19.6', loadBalancer: { cidr: '198.51.100.16/28', announce: 'l2' } }),
});

export const mesh = clusterMesh({
  name: 'compass',
  members: [
    { cluster: east, id: 1, address: '192.0.2.17' },
    { cluster: west, id: 2, address: '198.51.100.17' },
  ],
});

export const plain = cluster({ name: 'plain', kubernetes: '1.34.3' });

export const shop = namespace({ name: 'shop', clusters: [east, west] });
