import { OWNER, OWNER_LABEL, OWNER_OF } from '../../tree/facts.js';
import { sortedUnique } from '../../util/collections.js';
import { borrowedNamespaces } from '../input/facts.js';
import type { ClusterManifests, Snapshot } from '../input/types.js';
import { textAt } from '../labels.js';
import { pathOf } from '../notices.js';
import { isCore } from './kinds.js';

/** Who owns one cluster and each of its namespaces, on one side. */
interface Holdings {
  readonly owner: string | undefined;
  /** Every namespace that is known to exist, with its own owner if it has one. */
  readonly namespaces: ReadonlyMap<string, string | undefined>;
}

export interface OwnerChange {
  readonly cluster: string | undefined;
  /** Undefined where the cluster itself changes hands. */
  readonly namespace: string | undefined;
  readonly before: string | undefined;
  readonly after: string | undefined;
  /** A sentence that names it and its cluster. */
  readonly message: string;
}

/** The label serves where the facts are out of reach, as in one cluster's folder. */
function holdingsOf(cluster: ClusterManifests): Holdings {
  const namespaces = new Map<string, string | undefined>(borrowedNamespaces(cluster).map((name) => [name, undefined]));
  for (const manifest of cluster.manifests) {
    if (isCore(manifest, 'Namespace'))
      namespaces.set(manifest.name, textAt(manifest.body, 'metadata', 'labels', OWNER_LABEL) || undefined);
  }
  for (const [key, value] of cluster.facts) {
    if (key.startsWith(OWNER_OF)) namespaces.set(key.slice(OWNER_OF.length), textAt(value));
  }
  return { owner: textAt(cluster.facts.get(OWNER)), namespaces };
}

/** Who answers for each part of two trees that are being compared. */
export class Owners {
  /** Of either side, sorted. */
  readonly names: readonly string[];
  private readonly before: ReadonlyMap<string | undefined, Holdings>;
  private readonly after: ReadonlyMap<string | undefined, Holdings>;

  constructor(base: Snapshot, head: Snapshot) {
    const read = ({ clusters }: Snapshot): Map<string | undefined, Holdings> =>
      new Map(clusters.map((cluster) => [cluster.name, holdingsOf(cluster)]));
    [this.before, this.after] = [read(base), read(head)];
    const all = [...this.before.values(), ...this.after.values()];
    this.names = sortedUnique(
      all.flatMap(({ owner, namespaces }) => [owner, ...namespaces.values()].flatMap((each) => each ?? [])),
    );
  }

  /** The head's owner, or the base's for what has none there. A namespace without one is its cluster's, as in CODEOWNERS. */
  of(cluster: string | undefined, namespace: string = ''): string | undefined {
    const [now, then] = [this.after.get(cluster), this.before.get(cluster)];
    return now?.namespaces.get(namespace) ?? then?.namespaces.get(namespace) ?? now?.owner ?? then?.owner;
  }

  /** Of what is there on both sides. Sorted by cluster and namespace. */
  changes(): OwnerChange[] {
    return [...this.after].flatMap(([cluster, now]) => {
      const then = this.before.get(cluster);
      if (!then) return [];
      const change = (namespace: string | undefined, before?: string, after?: string): OwnerChange[] => {
        const subject = namespace === undefined ? `cluster ${cluster}` : `namespace ${pathOf(cluster, namespace)}`;
        const message = `The ${subject} passes from ${before ?? 'no owner'} to ${after ?? 'no owner'}.`;
        return before === after ? [] : [{ cluster, namespace, before, after, message }];
      };
      const ofNamespaces = sortedUnique(now.namespaces.keys()).flatMap((name) => {
        const [old, current] = [then.namespaces.get(name), now.namespaces.get(name)];
        const isChanged = then.namespaces.has(name) && old !== current;
        return isChanged ? change(name, old ?? then.owner, current ?? now.owner) : [];
      });
      return [...change(undefined, then.owner, now.owner), ...ofNamespaces];
    });
  }
}
