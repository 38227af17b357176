import type { Rule } from '../../diagnostics/rule.js';

/** Reported by the system that installs the controller. */
export const importsOwnedByController: Rule = {
  code: 'imports-owned-by-controller',
  severity: 'warning',
  waivable: true,
  why: 'A controller overwrites a ServiceImport that Flux applies, and deletes one that has no export. Flux puts it back, and so on for ever. `applyImports` is for a cluster set that has no controller.',
  example: {
    source: `const north = cluster({ name: 'north', site: paris, kubernetes: '1.35.0', apiEndpoint: '172.16.3.1:6443',
  podCidr: '10.3.0.0/16', cni: cilium({ version: '1.19.6', loadBalancer: { cidr: '172.16.3.16/28' } }) })
clusterMesh({ name: 'axis', discovery: 'mcs', applyImports: true,
  members: [{ cluster: north, id: 3, address: '172.16.3.17' }] })`,
    fix: [' applyImports: true,', ''],
  },
};
