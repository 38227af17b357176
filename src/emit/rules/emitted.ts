import type { App, Cluster, Placement, Plan } from '../../plan/types.js';
import type { Entry } from '../layer.js';

/** Everything that Flux will apply in one cluster. */
export interface Emitted {
  readonly plan: Plan;
  readonly cluster: Cluster;
  /** Sorted by name. */
  readonly placements: readonly Placement[];
  readonly entries: readonly Entry[];
  /** The apps that a reported mistake has cost some objects. */
  readonly incompleteApps: ReadonlySet<App>;
}

/** The source of a rule's example: an app whose objects are in the file web.yaml. */
export const MANIFESTS_APP = `app({ name: 'web', namespace: shop, selector: { app: 'web' }, manifests: './web.yaml' })`;
