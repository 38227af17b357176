import { quote } from '../../diagnostics/wording.js';
import { listAt } from '../../util/records.js';
import { bearsOnFlows, isPolicyKind } from '../input/kinds.js';
import type { Manifest } from '../input/types.js';
import { textAt } from '../labels.js';
import type { Remark } from '../notices.js';
import { unknownPods, unsupportedPolicy } from '../rules.js';
import { missingTemplateOf } from './workloads.js';

function templateRemarks({ body }: Manifest, isGenerated: boolean): Remark[] {
  const kinds = listAt(body, 'objects').map((each) => textAt(each, 'kind') ?? '');
  if (!kinds.some(bearsOnFlows)) return [];
  // Flux applies a Template without processing it, so there its policies are in force nowhere.
  const rule = kinds.some(isPolicyKind) && !isGenerated ? unsupportedPolicy : unknownPods;
  const says = 'is not processed, so the pods and policies that it holds are not seen.';
  return [{ rule, field: ['objects'], says, hint: 'Read the output of "oc process --local -o yaml".' }];
}

function workloadRemarks(manifest: Manifest, manifests: readonly Manifest[]): Remark[] {
  const path = missingTemplateOf(manifest);
  if (!path) return [];
  const [kind, name] = ['kind', 'name'].map((key) => textAt(manifest.body, 'spec', 'workloadRef', key));
  if (name === undefined) {
    const says = `has no ${path.join('.')}, so its pods are not listed.`;
    return [{ rule: unknownPods, says, hint: 'Check its indentation. If it is a patch, read the built objects.' }];
  }
  if (manifests.some((each) => each.name === name && each.kind === kind && each.namespace === manifest.namespace))
    return [];
  const says = `takes its pods from ${quote(name)}, which no manifest shows, so they are not listed.`;
  return [{ rule: unknownPods, field: ['spec', 'workloadRef'], says, hint: 'Add that workload to the manifests.' }];
}

/** For an object of a known kind that stands for pods or policies which it does not show. */
export function unseenRemarks(manifest: Manifest, manifests: readonly Manifest[], isGenerated: boolean): Remark[] {
  const { group, kind } = manifest;
  if (kind === 'Template' && ['', 'template.openshift.io'].includes(group))
    return templateRemarks(manifest, isGenerated);
  if (group === 'argoproj.io' && ['Application', 'ApplicationSet'].includes(kind)) {
    const says = 'is not followed to its source, so any pods and policies that are kept elsewhere are not seen.';
    return [{ rule: unknownPods, says, hint: 'Read the output of "argocd app manifests", or a dump of the cluster.' }];
  }
  return workloadRemarks(manifest, manifests);
}
