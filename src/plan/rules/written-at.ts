import type { PropPath } from '../../diagnostics/rule.js';
import { valueAt } from '../../util/records.js';
import type { Instance } from '../types.js';

/** Where the value that an instance has at `path` was written: in the app's own props, or in one of its overrides. */
export function writtenAt({ app, cluster }: Pick<Instance, 'app' | 'cluster'>, ...path: PropPath): PropPath {
  const winner = app.overrides.findLast(
    ({ override, clusters }) => valueAt(override, ...path) !== undefined && clusters.includes(cluster),
  );
  return winner?.index === undefined ? path : ['overrides', winner.index, ...path];
}
