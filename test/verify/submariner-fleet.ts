import { cilium, cluster, link, site, submariner, type Cluster, type FleetProps } from 'sitewright';

export const WAIVED = { 'wider-than-declared': 'Accepted' };

export interface SetOptions {
  readonly isGlobalnet?: boolean;
  readonly names?: readonly string[];
  readonly waive?: Record<string, string>;
  readonly hasCilium?: boolean;
}

/** Under Globalnet the members have the same ranges. */
export function clusterSet({ isGlobalnet = false, names = ['east', 'west'], waive, hasCilium }: SetOptions = {}): {
  clusters: Cluster[];
  include: FleetProps['include'];
} {
  const sites = names.map((name) => site({ name }));
  const clusters = names.map((name, at) =>
    cluster({
      name,
      site: sites[at],
      kubernetes: '1.34.3',
      apiEndpoint: `192.0.2.${at + 1}:6443`,
      podCidr: isGlobalnet ? '10.244.0.0/16' : `10.${at + 1}.0.0/16`,
      serviceCidr: isGlobalnet ? '10.96.0.0/16' : `10.10${at + 1}.0.0/16`,
      nodeCidr: `172.16.${at + 1}.0/24`,
      ...(hasCilium && { cni: cilium({ version: '1.19.6', install: false }) }),
    }),
  );
  const members = clusters.map((each, at) => ({
    cluster: each,
    gateways: ['one', 'two'],
    ...(!hasCilium && { cni: 'calico' as const }),
    ...(isGlobalnet && { globalCidr: `244.${at + 1}.0.0/16` }),
  }));
  const links = sites.flatMap((one, at) =>
    sites.slice(0, at).map((other) => link({ between: [one, other], rttMs: 5 })),
  );
  const mesh = submariner({ name: 'compass', broker: clusters[0], members, ...(waive && { waive }) });
  return { clusters, include: [links, mesh] };
}
