import { cluster, domain, environment, namespace, owner } from 'sitewright';
import type { ClusterProps, DomainProps, FleetProps } from 'sitewright';
import { brief, folderWith, json, treeOf } from '../review/support.js';

export { image } from '../support/fleet.js';

export const dev = environment({ name: 'dev', class: 'non-production' });
export const staging = environment({ name: 'staging', class: 'non-production' });
export const prod = environment({ name: 'prod', class: 'production' });

export const team = owner({ name: 'team' });

export const clusterNumber = (number: number, name: string, more: Partial<ClusterProps> = {}) =>
  cluster({ name, kubernetes: '1.34.3', podCidr: `10.${number}.0.0/16`, nodeCidr: `172.16.${number}.0/24`, ...more });

export const test1 = clusterNumber(1, 'test1');
export const live1 = clusterNumber(2, 'live1');
export const test2 = clusterNumber(3, 'test2');
export const live2 = clusterNumber(4, 'live2');

export const salesWith = (more: Partial<DomainProps> = {}) =>
  domain({ name: 'sales', owner: team, environments: [dev.in(test1), staging.in(test1), prod.in(live1)], ...more });

export const sales = salesWith();
export const money = domain({
  name: 'money',
  owner: team,
  environments: [dev.in(test2), staging.in(test2), prod.in(live2)],
});

export const cart = namespace({ name: 'cart', domain: sales });
export const books = namespace({ name: 'books', domain: money });

/** What the reader finds in the written tree. */
export async function flowsOf(...include: FleetProps['include']): Promise<string[]> {
  return brief((await json(folderWith(treeOf('dist', ...include)), 'flows')).flows).sort();
}
