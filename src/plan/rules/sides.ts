import type { Cluster, Plan, Pods } from '../types.js';

export type Side = 'production' | 'non-production';

export function declaredSideOf({ props }: Cluster): Side | undefined {
  return props.class === 'sandbox' ? 'non-production' : props.class;
}

/** Which clusters and pods are production, and which are not. Some are neither. */
export class Sides {
  private readonly ofEnvironments = new Map<Cluster, Side | undefined>();

  constructor({ namespaces }: Pick<Plan, 'namespaces'>) {
    for (const { environment, clusters } of namespaces) {
      for (const cluster of environment ? clusters : []) {
        const side = environment?.props.class;
        const isMixed = this.ofEnvironments.has(cluster) && this.ofEnvironments.get(cluster) !== side;
        this.ofEnvironments.set(cluster, isMixed ? undefined : side);
      }
    }
  }

  /** That of its class, or for lack of one the side that all of its environments are on. */
  ofCluster(cluster: Cluster): Side | undefined {
    return declaredSideOf(cluster) ?? this.ofEnvironments.get(cluster);
  }

  ofPods({ cluster, namespace }: Pods): Side | undefined {
    return namespace?.environment?.props.class ?? this.ofCluster(cluster);
  }

  leadsIntoProduction(from: Pods, to: Pods): boolean {
    return this.ofPods(from) === 'non-production' && this.ofPods(to) === 'production';
  }

  /** Of many that get in, one speaks for all. In this order, that one hides no way into production. */
  nonProductionFirst<Each>(all: readonly Each[], podsOf: (each: Each) => Pods): Each[] {
    const rank = (each: Each): number => Number(this.ofPods(podsOf(each)) !== 'non-production');
    return all.toSorted((a, b) => rank(a) - rank(b));
  }
}
