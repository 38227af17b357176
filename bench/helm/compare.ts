import { isDeepStrictEqual } from 'node:util';
import { getOrAdd, groupBy } from '../../src/util/collections.js';
import type { Manifest, ParsedTree } from '../tree.js';

export type ObjectsByCluster = ReadonlyMap<string, readonly Manifest[]>;

const REASONS = 'sitewright.dev/reasons';

/** All that the compiler writes and Helm is spared. `comparableObjects` must leave out nothing else. */
export const LEFT_OUT = `Flux's Kustomizations, the \`kustomization.yaml\` files, \`bootstrap/\`, \`.sitewright/\`, \`CODEOWNERS\` and the \`${REASONS}\` annotation`;

const LEFT_OUT_PATHS = /^\.sitewright\/|^[^/]+\/(flux|bootstrap)\/|\/kustomization\.yaml$/;

function withoutReasons(object: Manifest): Manifest {
  const { annotations = {}, ...metadata } = object.metadata;
  const kept = Object.entries(annotations).filter(([key]) => key !== REASONS);
  return { ...object, metadata: kept.length > 0 ? { ...metadata, annotations: Object.fromEntries(kept) } : metadata };
}

/** The objects of the compiler's tree that the chart must render. */
export function comparableObjects(tree: ParsedTree): ObjectsByCluster {
  const clusters = new Map<string, Manifest[]>();
  for (const [path, content] of Object.entries(tree)) {
    if (typeof content === 'string' || LEFT_OUT_PATHS.test(path)) continue;
    getOrAdd(clusters, path.replace(/\/.*/, ''), () => []).push(...content.map(withoutReasons));
  }
  return clusters;
}

function byId(clusters: ObjectsByCluster): ReadonlyMap<string, readonly Manifest[]> {
  return new Map(
    [...clusters].flatMap(([cluster, objects]) => [
      ...groupBy(objects, ({ kind, metadata }) => `${kind} ${cluster}/${metadata.namespace ?? ''}/${metadata.name}`),
    ]),
  );
}

/** One entry for each object that differs, is missing on either side, or is there twice. */
export function differences(ours: ObjectsByCluster, helms: ObjectsByCluster): string[] {
  const [expected, rendered] = [byId(ours), byId(helms)];
  const shown = (objects?: readonly Manifest[]): string => (objects ? JSON.stringify(objects) : 'nothing');
  return [...new Set([...expected.keys(), ...rendered.keys()])]
    .filter((id) => !isDeepStrictEqual(expected.get(id), rendered.get(id)))
    .map((id) => `${id}\n  Sitewright: ${shown(expected.get(id))}\n  Helm: ${shown(rendered.get(id))}`);
}
