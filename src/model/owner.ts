import type { OneOrMany, Waivable } from './common.js';
import type { Quantities } from './container.js';
import { createHandle, nameIn, type NamedHandle } from './handle.js';

/** Kubernetes' built-in ClusterRoles for a namespace, from the strongest to the weakest. */
export const ROLES = ['admin', 'edit', 'view'] as const;
export type Role = (typeof ROLES)[number];

/** Groups as the API server's authenticator names them, with any prefix, such as `oidc:payments`. */
export interface GroupsProps {
  /** They may do what `edit` may, and also grant roles in the namespace. */
  readonly admin?: OneOrMany<string>;
  /** They may change most objects, NetworkPolicies among them, and read Secrets. */
  readonly edit?: OneOrMany<string>;
  /** They may read most objects, but no Secrets. */
  readonly view?: OneOrMany<string>;
}

export interface OwnerProps extends Waivable {
  /** Unique in the fleet: lower-case letters, digits and `-`. */
  readonly name: string;
  /** Bound to the ClusterRole of that name in each namespace that it owns. Owning a cluster grants nothing. */
  readonly groups?: GroupsProps;
  /**
   * Who reviews its part of the output, for the CODEOWNERS fragment.
   * @example reviewers: ['@acme/payments', 'a@example.org']
   */
  readonly reviewers?: OneOrMany<string>;
}

export type Owner = NamedHandle<'owner'>;

/** A team that answers for domains, namespaces or clusters. */
export function owner(props: OwnerProps): Owner {
  return createHandle('owner', props, owner, nameIn(props));
}

export interface StorageQuotaProps {
  /** The most that claims of this class may request in all. `0` forbids the class. */
  readonly storage?: string | number;
  /** The most claims of this class. */
  readonly claims?: number;
}

/** Each figure holds in each of the namespace's clusters. */
export interface QuotaProps {
  /**
   * The most that all pods may request, and as `storage` all claims. With `cpu` or `memory`, every container needs a
   * request for it, its own or a default.
   * @example requests: { cpu: 20, memory: '64Gi', storage: '500Gi' }
   */
  readonly requests?: Quantities;
  /** The most that their limits may add up to. With `cpu` or `memory`, every container needs a limit for it. */
  readonly limits?: Quantities;
  /** The most pods that have not finished. */
  readonly pods?: number;
  /**
   * The most objects of other kinds, by plural name and API group.
   * @example counts: { secrets: 50, 'services.loadbalancers': 1, 'cronjobs.batch': 10 }
   */
  readonly counts?: Readonly<Record<string, number>>;
  /** Limits on claims, by the name of their StorageClass. */
  readonly storageClasses?: Readonly<Record<string, StorageQuotaProps>>;
}

/** For each container, init containers included. */
export interface LimitRangeProps {
  /**
   * The request of a container that sets neither a request nor a limit.
   * @default the default limit, or else `min`
   */
  readonly defaultRequests?: Quantities;
  /**
   * The limit of a container that sets none.
   * @default `max`
   */
  readonly defaultLimits?: Quantities;
  /** The least that a request or a limit may be. */
  readonly min?: Quantities;
  /** The most that a request or a limit may be. */
  readonly max?: Quantities;
}

/** What an owner is given in a namespace. An override may change each for an environment. */
export interface TenancyProps {
  /**
   * Who answers for it.
   * @default its domain's owner
   */
  readonly owner?: Owner | string;
  /**
   * The strongest role that the owner's groups get here. Groups with a stronger one are bound to this one instead.
   * @default 'admin'
   */
  readonly access?: Role | 'none';
  /** A ResourceQuota, which the compiler holds against what runs in the namespace. */
  readonly quota?: QuotaProps;
  /** A LimitRange, which the compiler holds against each container. */
  readonly limitRange?: LimitRangeProps;
}
