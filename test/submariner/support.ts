import { cluster, link, site, submariner } from 'sitewright';
import type { ClusterProps, SubmarinerProps } from 'sitewright';
import type { Output } from '../support/compile.js';

type MemberProps = Extract<SubmarinerProps['members'][number], { cluster: unknown }>;

/** Cluster number `n`, at a site of its name and with ranges of its own. */
export function numbered(name: string, n: number, props: Partial<ClusterProps> = {}) {
  const own = { apiEndpoint: `172.16.${n}.1:6443`, podCidr: `10.${n}.0.0/16`, serviceCidr: `10.10${n}.0.0/16` };
  return cluster({ name, kubernetes: '1.34.3', site: site({ name }), ...own, ...props });
}

export interface Bridge extends Partial<SubmarinerProps> {
  readonly north?: Partial<MemberProps>;
  readonly south?: Partial<MemberProps>;
  readonly mtu?: number;
}

/** north, which is the broker, and south. Their ranges carry the numbers 3 and 4. */
export function bridge({ north, south, mtu, ...props }: Bridge = {}) {
  const members = [
    { cluster: numbered('north', 3), ...north },
    { cluster: numbered('south', 4), ...south },
  ];
  return [
    submariner({ name: 'bridge', broker: 'north', members, ...props }),
    link({ between: ['north', 'south'], mtu }),
  ];
}

export const GLOBALNET: Bridge = { north: { globalCidr: '244.3.0.0/16' }, south: { globalCidr: '244.4.0.0/16' } };

export function operatorOf(output: Output, name: string) {
  return output.find(name, 'HelmRelease', 'submariner-operator/submariner-operator');
}
