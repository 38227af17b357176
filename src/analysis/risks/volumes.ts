import { sentenceList } from '../../diagnostics/wording.js';
import { listAt } from '../../util/records.js';
import { fluxSetting, isCore } from '../changes/kinds.js';
import type { Manifest } from '../input/types.js';
import { textAt } from '../labels.js';
import { describeManifest } from '../notices.js';
import type { RiskDetector } from './types.js';
import { subjectOf } from './values.js';

const ORPHANED = 'but nothing manages the data any more, and a workload under another name or kind starts without it.';

function claimTemplatesOf({ group, kind, body }: Manifest): string[] {
  const templates = group === 'apps' && kind === 'StatefulSet' ? listAt(body, 'spec', 'volumeClaimTemplates') : [];
  return templates.map((template) => textAt(template, 'metadata', 'name') ?? '').sort();
}

export function holdsVolumes(manifest: Manifest): boolean {
  return isCore(manifest, 'PersistentVolumeClaim', 'PersistentVolume') || claimTemplatesOf(manifest).length > 0;
}

function consequence(manifest: Manifest, isGenerated: boolean): string {
  const templates = claimTemplatesOf(manifest);
  if (templates.length > 0) {
    const claims = `The claims of its pods (${sentenceList(templates)})`;
    const isDeleted = textAt(manifest.body, 'spec', 'persistentVolumeClaimRetentionPolicy', 'whenDeleted') === 'Delete';
    return isDeleted ? `${claims} are deleted with it, and their data.` : `${claims} stay in the cluster, ${ORPHANED}`;
  }
  // In a generated tree, a patch marks the user's own volumes.
  const prune = fluxSetting(manifest, 'prune') ?? (isGenerated ? 'disabled' : undefined);
  return prune === 'disabled'
    ? `It stays in the cluster, ${ORPHANED}`
    : 'Pruning it deletes the data, unless the reclaim policy of the volume is Retain.';
}

export const removedVolumes: RiskDetector = {
  *risks({ after: cluster, objects, isGenerated }) {
    for (const { after, manifest } of objects) {
      if (after || !holdsVolumes(manifest)) continue;
      const { spec } = manifest.body;
      yield {
        code: 'removed-volume',
        subject: subjectOf(manifest),
        values: [manifest.kind === 'StatefulSet' ? claimTemplatesOf(manifest) : spec, undefined],
        message: `${describeManifest(manifest, cluster.name)} is removed. ${consequence(manifest, isGenerated)}`,
        hint: 'If the data is still needed, keep the name and the kind, or copy the data first.',
      };
    }
  },
};
