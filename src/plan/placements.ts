import { getOrAdd } from '../util/collections.js';
import { OPEN } from './namespaces.js';
import type { Cluster, Instance, Namespace, Placement, Service } from './types.js';

interface Filling extends Placement {
  readonly instances: Instance[];
  readonly services: Service[];
}

/** Each namespace in each cluster that declares it, or that needs one of its Services. */
export function place(
  namespaces: readonly Namespace[],
  instances: readonly Instance[],
  services: readonly Service[],
): Placement[] {
  const placements = new Map<Namespace, Map<Cluster, Filling>>();
  const placementOf = (namespace: Namespace, cluster: Cluster): Filling =>
    getOrAdd(
      getOrAdd(placements, namespace, () => new Map<Cluster, Filling>()),
      cluster,
      () => {
        const guest = !namespace.clusters.includes(cluster);
        // Where the fleet does not claim the namespace, it may exist already, with pods that we would cut off.
        const denies = guest ? OPEN : namespace.denies;
        return { namespace, cluster, guest, denies, instances: [], services: [] };
      },
    );
  for (const namespace of namespaces) for (const cluster of namespace.clusters) placementOf(namespace, cluster);
  for (const instance of instances) placementOf(instance.app.namespace, instance.cluster).instances.push(instance);
  for (const service of services) placementOf(service.app.namespace, service.cluster).services.push(service);
  return [...placements.values()].flatMap((byCluster) => [...byCluster.values()]);
}
