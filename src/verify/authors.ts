import type { Manifest } from '../analysis/input/types.js';
import type { PropPath, Subject } from '../diagnostics/rule.js';
import type { ClusterOutput } from '../emit/emit.js';
import type { Entry } from '../emit/layer.js';
import { groupOf } from '../emit/objects.js';
import type { Place } from '../plan/types.js';
import { getOrAdd } from '../util/collections.js';

export interface Author extends Place {
  /** False for what the compiler wrote, whose faults nobody may waive. */
  readonly isUser: boolean;
}

export function withoutWaivers({ origin }: Subject): Subject {
  return { origin };
}

/** Leads from an object that was read back to the place in the source that brought it. */
export class Authors {
  private readonly entries = new Map<string | undefined, Map<string, Entry>>();

  constructor(
    private readonly outputs: readonly ClusterOutput[],
    private readonly fleet: Subject,
  ) {}

  entryOf(cluster: string | undefined, { group, kind, namespace, name }: Manifest): Entry | undefined {
    const byIdentity = getOrAdd(this.entries, cluster, () => {
      const entries = this.outputs.find((each) => each.cluster.name === cluster)?.entries ?? [];
      return new Map(
        entries.map((entry) => [
          `${groupOf(entry.object)}/${entry.object.kind}/${entry.object.metadata.namespace}/${entry.object.metadata.name}`,
          entry,
        ]),
      );
    });
    // The two sides may disagree on whether a kind that neither knows has a namespace.
    return (
      [namespace, undefined].map((each) => byIdentity.get(`${group}/${kind}/${each}/${name}`)).find(Boolean) ??
      [...byIdentity.values()].find(({ object }) => object.kind === kind && object.metadata.name === name)
    );
  }

  of(cluster: string | undefined, manifest: Manifest, field?: PropPath): Author {
    const entry = this.entryOf(cluster, manifest);
    if (!entry || entry.origin === 'compiler')
      return { at: withoutWaivers(entry?.place.at ?? this.fleet), isUser: false };
    const { at, prop } = entry.place;
    if (entry.origin === 'constructs') return { at, prop, isUser: true };
    // The copy has the bytes of the user's file, so a line of one is a line of the other.
    const origin: Subject['origin'] = () => {
      const file = at.origin()?.file;
      return file === undefined ? undefined : { ...manifest.positionOf(field), file };
    };
    return { at: { origin, waivers: at.waivers }, isUser: true };
  }
}
