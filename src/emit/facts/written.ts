import type { Item } from '../../differences/types.js';
import type { Cluster, Namespace, Policy } from '../../plan/types.js';
import type { Entry } from '../layer.js';

/** An object of the tree, with what the compiler knows of it. */
export interface Written extends Item, Pick<Entry, 'app' | 'origin'> {
  readonly cluster: Cluster;
  /** The namespace whose layer it is in, or applies. */
  readonly home: Namespace | undefined;
  /** What a policy was written from. */
  readonly policy: Policy | undefined;
}

/** Of the constructs of any cluster: all of them count as one author, so that they are held against each other. */
export const A_CLUSTER = '';

/** Undefined for what the compiler wrote. */
export function authorOf({ origin, app, home }: Written): string | undefined {
  return origin === 'compiler' ? undefined : (app?.id ?? home?.name ?? A_CLUSTER);
}
