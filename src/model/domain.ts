import type { Day, Waivable } from './common.js';
import type { Environment, EnvironmentInClusters } from './environment.js';
import { createHandle, nameIn, type NamedHandle } from './handle.js';
import type { Owner } from './owner.js';

export interface BranchProps {
  /** As git has it. Its environment takes this name in lower case, with `-` for anything but letters and digits. */
  readonly name: string;
  /**
   * The names of the domain's namespaces that the branch copies. Calls to any other go to `basedOn`.
   * @default all that `basedOn` has
   */
  readonly namespaces?: readonly string[];
  /**
   * The images that were built from the branch, by app.
   * @example images: { 'cart/web': 'registry.example/web:pr-12' }
   */
  readonly images?: Readonly<Record<string, string>>;
  /** The last day on which it should exist. After it, `check` fails; the output never changes. */
  readonly expires?: Day;
}

export interface BranchesProps {
  /** The non-production environment whose clusters and overrides they take, and whose apps they call for lack of their own. */
  readonly basedOn: Environment | string;
  /** Plain data, so that it can come from a JSON file. It may be empty. */
  readonly list: readonly (string | BranchProps)[];
}

export interface DomainProps extends Waivable {
  /** Unique in the fleet: lower-case letters, digits and `-`. */
  readonly name: string;
  /** Who answers for its namespaces. */
  readonly owner: Owner | string;
  /**
   * Where it runs each environment. Several may share a cluster, and so may several domains.
   * @example environments: [dev.in(test), staging.in(test), prod.in(east, west)]
   */
  readonly environments: readonly EnvironmentInClusters[];
  /** One more environment for each feature branch. Two domains that list the same branch share its environment. */
  readonly branches?: BranchesProps;
}

export type Domain = NamedHandle<'domain'>;

/** A product or a team's part of the fleet. A namespace that names it appears in each of its environments. */
export function domain(props: DomainProps): Domain {
  return createHandle('domain', props, domain, nameIn(props));
}
