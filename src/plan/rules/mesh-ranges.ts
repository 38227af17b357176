import type { Rule, SourceExample } from '../../diagnostics/rule.js';

// Each kind of mesh reports these itself, since what it can bear and what would help differ.

function twoClusters(right: string, wrong: string): SourceExample {
  const member = (name: string, number: number): string =>
    `const ${name} = cluster({ name: '${name}', site: paris, kubernetes: '1.34.3', cni: cilium({ install: false }),
  podCidr: '10.${number}.0.0/16', serviceCidr: '10.10${number}.0.0/16' })`;
  const source = `${member('north', 3)}
${member('south', 4)}
clusterMesh({ name: 'axis', members: [
  { cluster: north, id: 3, address: '172.16.3.17' },
  { cluster: south, id: 4, address: '172.16.4.17' },
] })`;
  return { source: source.replace(right, wrong), fix: [wrong, right] };
}

export const podCidrOverlap: Rule = {
  code: 'pod-cidr-overlap',
  severity: 'error',
  why: "A mesh routes by pod address, unless it is Submariner with Globalnet. Two pods with one address get each other's traffic and identity.",
  example: twoClusters('10.4.0.0/16', '10.3.128.0/17'),
};

export const serviceCidrOverlap: Rule = {
  code: 'service-cidr-overlap',
  severity: 'error',
  waivable: true,
  why: 'With one Service address in two clusters, an address that crosses the mesh leads to the wrong Service. ClusterMesh itself never sends one, so clusters that are already live can waive this. Submariner does, and needs Globalnet.',
  example: twoClusters('10.104.0.0/16', '10.103.0.0/17'),
};
