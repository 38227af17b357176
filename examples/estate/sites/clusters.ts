import { cluster, nodePool, site, type Cluster, type Owner } from 'sitewright';

const campus = site({ name: 'campus' });

/** The workers of each group's two clusters. */
const WORKERS = {
  a: { nonProduction: 30, production: 150 },
  b: { nonProduction: 15, production: 85 },
  c: { nonProduction: 7, production: 60 },
  d: { nonProduction: 50, production: 230 },
};

export type GroupName = keyof typeof WORKERS;

export interface Group {
  readonly nonProduction: Cluster;
  readonly production: Cluster;
}

/** The clusters are not meshed, and call each other from their nodes' addresses. */
function placed(index: number): { site: typeof campus; kubernetes: string; podCidr: string; nodeCidr: string } {
  return {
    site: campus,
    kubernetes: '1.34.3',
    podCidr: `10.${16 * index}.0.0/12`,
    nodeCidr: `172.16.${16 * index}.0/20`,
  };
}

export function groupOf(name: GroupName, platform: Owner, scale: number): Group {
  const index = 2 * Object.keys(WORKERS).indexOf(name);
  const pools = (controlPlanes: number, workers: number): ReturnType<typeof nodePool>[] => [
    nodePool({ name: 'control', role: 'control-plane', count: controlPlanes, cpu: 8, memory: '32Gi' }),
    nodePool({ name: 'workers', count: workers * scale, cpu: 16, memory: '64Gi' }),
  ];
  return {
    nonProduction: cluster({
      ...placed(index),
      name: `${name}-nonprod`,
      class: 'non-production',
      owner: platform,
      nodes: pools(1, WORKERS[name].nonProduction),
    }),
    production: cluster({
      ...placed(index + 1),
      name: `${name}-prod`,
      class: 'production',
      owner: platform,
      nodes: pools(3, WORKERS[name].production),
    }),
  };
}

export function sandboxOf(platform: Owner): Cluster {
  return cluster({
    ...placed(8),
    name: 'sandbox',
    class: 'sandbox',
    owner: platform,
    expires: '2030-06-30',
    nodes: [nodePool({ name: 'all', role: 'control-plane', schedulable: true, count: 1, cpu: 16, memory: '64Gi' })],
  });
}
