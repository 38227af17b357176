import type { PropPath } from '../../diagnostics/rule.js';
import { valueAt } from '../../util/records.js';
import type { Instance } from '../types.js';

/** Where the value that an instance has at `path` was written: in the app's own props, or in one of its overrides. */
export function writtenAt({ app, cluster }: Pick<Instance, 'app' | 'cluster'>, ...path: PropPath): PropPath {
  const index = (app.props.overrides ?? []).findIndex(
    (override) =>
      valueAt(override, ...path) !== undefined &&
      override.clusters.some((ref) => ref === cluster.handle || ref === cluster.name),
  );
  return index < 0 ? path : ['overrides', index, ...path];
}
