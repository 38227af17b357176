import type { FileSet, Snapshot } from '../input/types.js';
import { MAKE_ALIKE, RECORD_FIRST } from './hints.js';
import { absenceOf } from './parts.js';
import { Placement } from './placement.js';
import { compareRecorded } from './recorded.js';
import { Reporter } from './reporter.js';
import { undeclaredDifference } from './rules.js';
import { Scopes } from './scopes.js';
import { withStrayFiles } from './stray-files.js';
import type { Comparison, Difference } from './types.js';
import { compareUnrecorded } from './unrecorded.js';

export interface Drift extends Comparison {
  /** The namespaces that were compared, each with its clusters. */
  readonly compared: readonly { readonly namespace: string; readonly clusters: readonly string[] }[];
}

/** `snapshot` is read from `files`, and has no errors. Throws an `UnreadableInput` for damaged facts. */
export function driftIn(snapshot: Snapshot, files: FileSet): Drift {
  const scopes = new Scopes(snapshot, files);
  const all = scopes.namespaces.flatMap((namespace) => scopes.of(namespace));
  const shared = all.filter(({ circle }) => circle.members.length > 1);
  const blame = { rule: undeclaredDifference, hint: snapshot.isGenerated ? RECORD_FIRST : MAKE_ALIKE };
  let placement: Placement | undefined;
  const results = shared.map((scope) => {
    const reporter = new Reporter(scope, files);
    if (scope.records) compareRecorded(scope.records, reporter);
    else compareUnrecorded((placement ??= new Placement(snapshot.clusters)), reporter, blame);
    return reporter.result;
  });

  const extents = all.map(({ circle }) => ({
    namespace: circle.namespace,
    clusters: circle.members.map(({ name }) => name),
  }));
  const partial = extents.filter(({ clusters }) => clusters.length > 0 && clusters.length < scopes.clusters.length);
  return {
    compared: extents.filter(({ clusters }) => clusters.length > 1),
    differences: [
      ...partial.map(({ namespace, clusters }) =>
        absenceOf(`Namespace ${namespace}`, clusters, { cause: 'placement' }),
      ),
      ...results.flatMap(({ differences }) => differences),
    ],
    diagnostics: [
      ...results.flatMap(({ diagnostics }) => diagnostics),
      ...withStrayFiles(snapshot.notices, shared, files),
    ],
  };
}

/** How the clusters differ outside their namespaces, as in their CNI. Each is declared on its own, so none is drift. */
export function platformDifferencesIn(snapshot: Snapshot, files: FileSet): Difference[] {
  const reporter = new Reporter(new Scopes(snapshot, files).platform(), files);
  compareUnrecorded(new Placement([]), reporter, undefined);
  return reporter.result.differences;
}
