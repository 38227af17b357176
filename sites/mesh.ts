import { clusterMesh, link } from 'sitewright';
import { bordeaux, tdf } from './bordeaux.js';
import { fullsave, toulouse } from './toulouse.js';

export const fibre = link({ between: [fullsave, tdf], rttMs: 6, mtu: 1500 });

// Each address is near the top of its pool, which Cilium hands out from the bottom.
export const france = clusterMesh({
  name: 'france',
  members: [
    { cluster: toulouse, id: 1, address: '192.0.2.30' },
    { cluster: bordeaux, id: 2, address: '198.51.100.30' },
  ],
});
