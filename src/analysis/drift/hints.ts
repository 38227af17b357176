import { quote } from '../../diagnostics/wording.js';
import type { Why } from '../../differences/records.js';
import { undeclaredDifference } from './rules.js';

export const UNDO_EDIT =
  'Run "sitewright synth" to undo the edit. To keep it, make it in the source: for all clusters, or in overrides with a reason.';

export const MOVE_TO_SOURCE = "Remove it. To keep it, declare it in the source, such as in an app's manifests.";

export const RECORD_FIRST =
  'Run "sitewright synth". It undoes hand edits, and records the overrides and placement that this tree does not show.';

export const MAKE_ALIKE = 'Make them alike, or leave the files out with --exclude if the difference is meant.';

export function declareHint({ cause, app, namespace, cluster }: Why): string {
  const waive = `say why in its waive: { '${undeclaredDifference.code}': 'why' }`;
  if (cluster !== undefined) {
    return `The constructs of the cluster ${quote(cluster)} reach into a namespace that it shares. Give the other clusters the same, or ${waive}.`;
  }
  const owner = app === undefined ? `the namespace ${quote(namespace)}` : `the app ${quote(app)}`;
  const [source, fix] =
    cause === 'manifests'
      ? [`The manifests of ${owner} differ between its clusters`, 'Give all the same files']
      : [`The constructs of ${owner} depend on the cluster`, 'Make them alike'];
  return `${source}. ${fix}, or ${waive}.`;
}
