import { groupBy } from '../../util/collections.js';
import type { Exposure } from './types.js';

/** The exposures with a DNS record to which other clusters add other addresses. */
export function sharingRecords(exposures: readonly Exposure[]): Set<Exposure> {
  const records = exposures.flatMap((exposure) => {
    const { hosts, via, cluster, dns } = exposure;
    const target = via.type !== 'ingress' && via.isAnycast ? via.address?.text : cluster;
    return dns ? hosts.map((host) => ({ exposure, host, target })) : [];
  });
  const shared = [...groupBy(records, ({ host }) => host).values()].filter(
    (same) => new Set(same.map(({ target }) => target)).size > 1,
  );
  return new Set(shared.flat().map(({ exposure }) => exposure));
}
