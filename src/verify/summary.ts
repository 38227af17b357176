import type { Universe } from '../analysis/peers/universe.js';
import { hostNetworkPod } from '../analysis/rules.js';
import { IdSet } from '../analysis/sets/id-set.js';
import { countOf, listOf, quote, sentenceList } from '../diagnostics/wording.js';
import { recordOf } from '../model/handle.js';
import { nameOfEnd } from '../plan/ends.js';
import { DIRECTIONS, type Cluster, type Direction, type End, type Plan } from '../plan/types.js';
import { groupBy, sortedUnique } from '../util/collections.js';
import { valueAt } from '../util/records.js';
import type { Intent } from './intent.js';
import type { Widening } from './wider.js';

function countOutside(ends: readonly End[]): number {
  const outside = ends.filter(({ type }) => type !== 'pods');
  return outside.length < 2 ? outside.length : new Set(outside.map(nameOfEnd)).size;
}

/** As `flows` counts them: one for each pair of peers, without DNS, stand-ins and a workload's flow to itself. */
function declaredCount(intent: Intent, universe: Universe): number {
  const workloads = universe.inZone('workload');
  const othersOf = (direction: Direction, id: number): End[] => {
    const ends: End[] = [];
    for (const { wishes } of intent.wishesOf(direction, id)) {
      for (const { flow } of wishes) if (flow) ends.push(direction === 'egress' ? flow.to : flow.from);
    }
    return ends;
  };
  let count = 0;
  for (const id of workloads) {
    const calls = othersOf('egress', id);
    const pods = calls.map((to) => (to.type === 'pods' ? intent.podsOf(to) : IdSet.EMPTY));
    const callees = IdSet.union(pods).intersect(workloads);
    count += callees.size - Number(callees.has(id)) + countOutside(calls) + countOutside(othersOf('ingress', id));
  }
  return count;
}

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
export function summaryOf(
  plan: Plan,
  intent: Intent,
  universe: Universe,
  waived: number,
  widenings: readonly Widening[],
): string {
  const bySource = groupBy(plan.apps, ({ source }) => source);
  const [charts = 0, selectors = 0] = (['helm', 'selector'] as const).map((source) => bySource.get(source)?.length);
  const [open, altered] = [openNamespaces(plan), alteredClusters(plan)];
  const onHost = universe.population(0).fleet.notices.filter(({ rule }) => rule === hostNetworkPod).length;
  const limits = [
    ...(waived > 0 ? [`${countOf(waived, 'finding')} waived`] : []),
    ...(altered.length > 0 ? [`enforcement altered in ${listOf(altered, 4)}`] : []),
    ...(open.length > 0 ? [`open by declaration: ${listOf(open, 4)}`] : []),
    ...(onHost > 0 ? [`${countOf(onHost, 'workload')} on the host's network`] : []),
    ...(charts > 0 ? [`${countOf(charts, 'chart')} not rendered`] : []),
    ...(charts + selectors > 0 ? [`labels assumed for ${countOf(charts + selectors, 'app')}`] : []),
  ];
  const flows = countOf(declaredCount(intent, universe), 'declared flow');
  const meshes = sortedUnique(widenings.map(({ other }) => quote(other.name)));
  const beyond =
    meshes.length > 0
      ? `beyond that only what rules by address must let in across ${sentenceList(meshes)}`
      : 'nothing else';
  return `Verified: the manifests allow ${flows} and DNS, and ${beyond}${limits.length > 0 ? ` (${limits.join('; ')})` : ''}.`;
}
