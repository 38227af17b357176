import type { ClusterProps } from '../model/cluster.js';
import { nameBehind } from '../model/handle.js';
import { getOrAdd } from '../util/collections.js';
import type { App, Cluster, Plan } from './types.js';

export type ClusterClass = NonNullable<ClusterProps['class']>;

export function isSandbox({ props }: Cluster): boolean {
  return props.class === 'sandbox';
}

const hosts = new WeakMap<Plan, ReadonlySet<Cluster>>();

/** The clusters that a production environment is mapped to, or that one of its apps is pinned to. */
export function productionHostsIn(plan: Plan): ReadonlySet<Cluster> {
  return getOrAdd(hosts, plan, () => {
    const places = [...plan.domains.flatMap(({ stages }) => stages), ...plan.namespaces];
    return new Set(
      places.flatMap(({ environment, clusters }) => (environment?.props.class === 'production' ? clusters : [])),
    );
  });
}

/** A cluster that declares none is production if production runs on it, so that leaving the class out lifts no rule. */
export function classOf(cluster: Cluster, plan: Plan): ClusterClass | undefined {
  if (cluster.faulty.has('class')) return undefined;
  return cluster.props.class ?? (productionHostsIn(plan).has(cluster) ? 'production' : undefined);
}

/** Whether this copy of the app is on the cluster because its `pinned` says so. */
export function isPinnedTo({ props, namespace, clusters }: App, cluster: Cluster): boolean {
  const isOwn = props.pinned?.some(({ environment }) => nameBehind(environment) === namespace.environment?.name);
  return isOwn === true && clusters.includes(cluster);
}
