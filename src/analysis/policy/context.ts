import type { CiliumSetup } from '../cilium-setup.js';
import type { Service } from '../fleet/services.js';
import type { Manifest } from '../input/types.js';

/** What the meaning of a policy depends on, besides its own text. */
export interface Context {
  readonly cilium: CiliumSetup | undefined;
  /** Whether a peer without the cluster label is in this cluster only. */
  readonly defaultLocal: boolean;
  readonly services: readonly Service[];
  readonly cidrGroups: readonly Manifest[];
}
