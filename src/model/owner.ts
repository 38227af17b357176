import type { Waivable } from './common.js';
import { createHandle, nameIn, type NamedHandle } from './handle.js';

export interface OwnerProps extends Waivable {
  /** Unique in the fleet: lower-case letters, digits and `-`. */
  readonly name: string;
}

export type Owner = NamedHandle<'owner'>;

/** A team that answers for domains, namespaces or clusters. */
export function owner(props: OwnerProps): Owner {
  return createHandle('owner', props, owner, nameIn(props));
}

/** What an owner is given in a namespace. An override may change each for an environment. */
export interface TenancyProps {
  /**
   * Who answers for it.
   * @default its domain's owner
   */
  readonly owner?: Owner | string;
}
