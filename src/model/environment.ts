import type { Cluster } from './cluster.js';
import type { Day, Waivable } from './common.js';
import { createHandle, nameIn, type Handle, type NamedHandle } from './handle.js';

export interface EnvironmentProps extends Waivable {
  /** Unique in the fleet: lower-case letters, digits and `-`. */
  readonly name: string;
  /** No flow leads from non-production into production unless it is waived. There is no default. */
  readonly class: 'production' | 'non-production';
  /**
   * What follows the name of each namespace. `''` keeps the names as they are, for an environment with clusters of
   * its own or one that exists already.
   * @default `-<name>`
   */
  readonly suffix?: string;
  /** The last day on which it should exist. After it, `check` fails; the output never changes. */
  readonly expires?: Day;
}

/** An environment with its clusters, for the `environments` of a domain. */
export type EnvironmentInClusters = Handle<'mapping'>;

export interface MappingProps {
  readonly of: Environment;
  readonly clusters: readonly (Cluster | string)[];
}

export interface Environment extends NamedHandle<'environment'> {
  /** The clusters in which one domain runs this environment. */
  in(...clusters: readonly (Cluster | string)[]): EnvironmentInClusters;
}

/** A stage such as dev or prod. Each namespace of a domain appears once in each, and a flow stays inside its own. */
export function environment(props: EnvironmentProps): Environment {
  function map(...clusters: readonly (Cluster | string)[]): EnvironmentInClusters {
    return createHandle('mapping', { of: handle, clusters }, map, {});
  }
  const handle: Environment = createHandle('environment', props, environment, { ...nameIn(props), in: map });
  return handle;
}

/** What `in()` narrows an app or a namespace to: a cluster, an environment, or the name of either. */
export type Pin = Cluster | Environment | string;
