import { quote } from '../../diagnostics/wording.js';
import type { Reliance } from '../../plan/platform.js';
import type { Ceph } from './resolve.js';

/** Either end of a mirror may hold the primary or the only other copy. A multisite store needs its master alone. */
export function reliancesOf({ cluster, pools }: Ceph): Reliance[] {
  return pools.flatMap((pool) => {
    const { replication, name } = pool;
    if (!replication?.members.includes(cluster)) return [];
    if (replication.prop === 'mirror') {
      const place = { at: pool, prop: ['mirror', 'between'] };
      const [what, hint] = [`the mirror of the pool ${quote(name)}`, 'Mirror it between permanent clusters.'];
      return replication.members.map((on) => ({ on, what, place, hint }));
    }
    const place = { at: pool, prop: ['multisite', 'master'] };
    const [what, hint] = [`the master zone of the store ${quote(name)}`, 'Make a permanent cluster the master.'];
    return replication.master ? [{ on: replication.master, what, place, hint }] : [];
  });
}
