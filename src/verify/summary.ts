import { countOf, listOf, quote, sentenceList } from '../diagnostics/wording.js';
import { recordOf } from '../model/handle.js';
import { DIRECTIONS, type Cluster, type Plan } from '../plan/types.js';
import { groupBy, sortedUnique } from '../util/collections.js';
import { valueAt } from '../util/records.js';
import type { Counts } from './counts.js';
import type { Widening } from './wider.js';

function openNamespaces({ namespaces }: Plan): string[] {
  return sortedUnique(
    namespaces.flatMap(({ name, denies }) => {
      const open = DIRECTIONS.filter((direction) => !denies[direction]);
      return open.length === 0 ? [] : [open.length === 1 ? `${name} (${open.join()})` : name];
    }),
  );
}

/** Those whose own Helm values change what policies do. The source is warned of that, where it says so. */
export function alteredClusters({ clusters }: Plan): string[] {
  const isAltered = ({ props: { cni } }: Cluster): boolean => {
    const value = (key: string): unknown => cni && valueAt(recordOf(cni).props, 'values', key);
    const mode = value('policyEnforcementMode');
    return String(value('policyAuditMode')) === 'true' || mode === 'never' || mode === 'always' || !!value('labels');
  };
  return sortedUnique(clusters.filter(isAltered).map(({ name }) => name));
}

/** One line on what was shown, and on what it rests on. */
export function summaryOf(plan: Plan, counts: Counts, waived: number, widenings: readonly Widening[]): string {
  const bySource = groupBy(plan.apps, ({ source }) => source);
  const [charts = 0, selectors = 0] = (['helm', 'selector'] as const).map((source) => bySource.get(source)?.length);
  const [open, altered] = [openNamespaces(plan), alteredClusters(plan)];
  const { onHost } = counts;
  const limits = [
    ...(waived > 0 ? [`${countOf(waived, 'finding')} waived`] : []),
    ...(altered.length > 0 ? [`enforcement altered in ${listOf(altered, 4)}`] : []),
    ...(open.length > 0 ? [`open by declaration: ${listOf(open, 4)}`] : []),
    ...(onHost > 0 ? [`${countOf(onHost, 'workload')} on the host's network`] : []),
    ...(charts > 0 ? [`${countOf(charts, 'chart')} not rendered`] : []),
    ...(charts + selectors > 0 ? [`labels assumed for ${countOf(charts + selectors, 'app')}`] : []),
  ];
  const flows = countOf(counts.flows, 'declared flow');
  const meshes = sortedUnique(widenings.map(({ other }) => quote(other.name)));
  const beyond =
    meshes.length > 0
      ? `beyond that only what rules by address must let in across ${sentenceList(meshes)}`
      : 'nothing else';
  return `Verified: the manifests allow ${flows} and DNS, and ${beyond}${limits.length > 0 ? ` (${limits.join('; ')})` : ''}.`;
}
