import { ApiObject } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { cilium, cluster, clusterMesh, link, namespace, site } from 'sitewright';

export const image = 'registry.example/web:1.0.0';

const coast = site({ name: 'coast' });
const hills = site({ name: 'hills' });

/** Dual stack, on the newest chart. */
export const alpha = cluster({
  name: 'alpha',
  site: coast,
  kubernetes: '1.34.3',
  apiEndpoint: '192.0.2.1:6443',
  podCidr: ['10.1.0.0/16', 'fd00:1::/56'],
  serviceCidr: ['10.101.0.0/16', 'fd00:101::/112'],
  nodeCidr: '192.0.2.0/28',
  dns: { addresses: '169.254.20.10' },
  cni: cilium({
    version: '1.20.0',
    routing: 'geneve',
    loadBalancer: { cidr: ['192.0.2.16/28', '2001:db8:1::100/120'], announce: 'l2', interfaces: ['^eth[0-9]+$'] },
    values: { hubble: { relay: { enabled: true } }, operator: { replicas: 1 } },
  }),
  dependsOn: ['operators'],
  constructs(scope, { cluster }) {
    new kplus.k8s.KubePriorityClass(scope, 'urgent', { metadata: { name: 'urgent' }, value: 1000 });
    new kplus.ClusterRole(scope, 'reader').allowRead(kplus.ApiResource.NODES);
    new kplus.ConfigMap(scope, 'identity', { metadata: { namespace: 'kube-system' }, data: { cluster } });
    new ApiObject(scope, 'partners', {
      apiVersion: 'cilium.io/v2',
      kind: 'CiliumCIDRGroup',
      spec: { externalCIDRs: ['203.0.113.0/24'] },
    });
  },
});

/** From a mirror, with a pool that something else announces. */
export const beta = cluster({
  name: 'beta',
  site: hills,
  kubernetes: '1.34.3',
  apiEndpoint: 'api.beta.example:443',
  podCidr: ['10.2.0.0/16', 'fd00:2::/56'],
  serviceCidr: ['10.102.0.0/16', 'fd00:102::/112'],
  expires: '2099-01-01',
  cni: cilium({
    version: '1.19.6',
    repository: 'oci://registry.example/charts',
    routing: 'geneve',
    loadBalancer: { cidr: '198.51.100.16/28' },
  }),
});

/** A member whose Cilium is managed elsewhere. It only calls. */
export const gamma = cluster({
  name: 'gamma',
  site: hills,
  kubernetes: '1.34.3',
  podCidr: ['10.3.0.0/16', 'fd00:3::/56'],
  cni: cilium({ install: false, clusterName: 'managed-3', loadBalancer: { cidr: '198.51.100.32/28', announce: 'l2' } }),
});

/** The oldest chart, outside the mesh. It has no pool, since the upstream CRD no longer serves that version of one. */
export const delta = cluster({
  name: 'delta',
  kubernetes: '1.32.9',
  podCidr: '10.4.0.0/16',
  cni: cilium({
    version: '1.17.18',
    routing: 'native',
    nativeRoutingCidr: '10.0.0.0/12',
    encryption: 'ipsec',
    kubeProxyReplacement: false,
  }),
});

export const plain = cluster({
  name: 'plain',
  kubernetes: '1.34.3',
  apiEndpoint: '[2001:db8:5::1]:6443',
  apiServerAddresses: ['172.16.5.1', '2001:db8:5::1'],
  podCidr: ['10.5.0.0/16', 'fd00:5::/56'],
  nodeCidr: ['172.16.5.0/24', '2001:db8:5::/64'],
  dns: {
    namespace: 'dns',
    selector: { app: 'resolver' },
    port: 5353,
    addresses: ['169.254.20.10'],
    domain: 'k8s.test',
  },
});

export const fibre = link({ between: [coast, hills], rttMs: 6, mtu: 1450 });

export const mesh = clusterMesh({
  name: 'everything',
  discovery: 'global-service',
  cacheTTL: '90s',
  maxConnectedClusters: 511,
  authMode: 'migration',
  members: [
    { cluster: alpha, id: 1, address: '192.0.2.17' },
    { cluster: beta, id: 300, address: '198.51.100.17' },
    { cluster: gamma, id: 3, address: '198.51.100.33' },
  ],
});

export const shop = namespace({
  name: 'shop',
  clusters: [alpha, beta, plain],
  labels: { team: 'shop', billed: 'on' },
  annotations: { 'example.org/owner': 'Shop team\n<shop@example.org>\n' },
  podSecurity: { enforceVersion: 'v1.30' },
});

export const legacy = namespace({
  name: 'legacy',
  clusters: [alpha],
  defaultDeny: false,
  dependsOn: ['operators'],
  podSecurity: {
    enforce: 'baseline',
    enforceVersion: 'latest',
    warn: 'restricted',
    warnVersion: 'v1.34',
    audit: 'restricted',
    auditVersion: 'v1.25',
  },
});

export const operators = namespace({ name: 'operators', clusters: [alpha, plain], defaultDeny: { egress: false } });
export const agents = namespace({ name: 'agents', clusters: [alpha, delta], podSecurity: { enforce: 'privileged' } });
export const borrowed = namespace({ name: 'borrowed', clusters: [gamma], create: false, podSecurity: {} });
export const kubeSystem = namespace({ name: 'kube-system', clusters: [alpha, plain] });
