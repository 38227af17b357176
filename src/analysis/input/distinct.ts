import { isDeepStrictEqual } from 'node:util';
import { textAt } from '../labels.js';
import { describeManifest } from '../notices.js';
import type { Reader } from './reader.js';
import { conflictingObjects } from './rules.js';
import type { Manifest } from './types.js';

/** A cluster holds one object for each key. */
export function objectKey({ group, kind, namespace, name }: Manifest): string {
  return `${group}\0${kind}\0${namespace ?? ''}\0${name}`;
}

function noteConflict(reader: Reader, earlier: Manifest, manifest: Manifest, hint: string): void {
  const { cluster } = reader;
  const object = describeManifest(manifest, cluster);
  const [first, last] = [earlier, manifest].map((each) => `${reader.nameOf(each.path)}:${each.positionOf().line}`);
  const message = `${object} is defined differently in ${first} and ${last}. Only the second is read.`;
  const position = (): ReturnType<Manifest['positionOf']> => manifest.positionOf();
  reader.notices.push({ rule: conflictingObjects, cluster, object, message, hint, manifest, position });
}

/** What a cluster holds once `manifests` have been applied in order. `hint` says how to end a conflict. */
export function distinct(reader: Reader, manifests: readonly Manifest[], hint: string): Manifest[] {
  const held = new Map<string, Manifest>();
  const counts = new Map<string, number>();
  for (const manifest of manifests) {
    const key = objectKey(manifest);
    const earlier = held.get(key);
    if (earlier && isDeepStrictEqual(earlier.body, manifest.body)) continue;
    if (earlier && !textAt(manifest.body, 'metadata', 'name')) {
      // The server makes a new name from each generateName, so neither object replaces the other.
      const count = (counts.get(key) ?? 1) + 1;
      counts.set(key, count);
      const numbered = { ...manifest, name: `${manifest.name}#${count}` };
      held.set(objectKey(numbered), numbered);
      continue;
    }
    if (earlier) noteConflict(reader, earlier, manifest, hint);
    held.set(key, manifest);
  }
  return [...held.values()];
}
