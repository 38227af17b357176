import type { Universe } from '../analysis/peers/universe.js';
import { IdSet } from '../analysis/sets/id-set.js';
import { countOf, listOf } from '../diagnostics/wording.js';
import { nameOfEnd } from '../plan/ends.js';
import { DIRECTIONS, type Flow, type Plan } from '../plan/types.js';
import { groupBy, sortedUnique } from '../util/collections.js';
import type { Intent } from './intent.js';

/** As `flows` counts them: one for each pair of peers, without DNS, stand-ins and a workload's flow to itself. */
function declaredCount(intent: Intent, universe: Universe): number {
  const workloads = universe.inZone('workload');
  const flowsOf = (direction: 'ingress' | 'egress', id: number): { flow: Flow; peers: IdSet }[] =>
    intent
      .wishesOf(direction, id)
      .flatMap(({ wishes }) => wishes.flatMap(({ flow, peers }) => (flow ? [{ flow, peers }] : [])));
  return [...workloads].reduce((sum, id) => {
    const [calls, called] = [flowsOf('egress', id), flowsOf('ingress', id)];
    const callees = IdSet.union(calls.map(({ peers }) => peers)).intersect(workloads);
    const outside = [calls.map(({ flow }) => flow.to), called.map(({ flow }) => flow.from)].map(
      (ends) => new Set(ends.filter(({ type }) => type !== 'pods').map(nameOfEnd)).size,
    );
    return sum + callees.size - Number(callees.has(id)) + (outside[0] ?? 0) + (outside[1] ?? 0);
  }, 0);
}

function openNamespaces({ namespaces }: Plan): string[] {
  return sortedUnique(
    namespaces.flatMap(({ name, denies }) => {
      const open = DIRECTIONS.filter((direction) => !denies[direction]);
      return open.length === 0 ? [] : [open.length === 1 ? `${name} (${open.join()})` : name];
    }),
  );
}

/** One line on what was shown, and on what it rests on. */
export function summaryOf(plan: Plan, intent: Intent, universe: Universe, waived: number): string {
  const bySource = groupBy(plan.apps, ({ source }) => source);
  const [charts = 0, selectors = 0] = (['helm', 'selector'] as const).map((source) => bySource.get(source)?.length);
  const open = openNamespaces(plan);
  const limits = [
    ...(waived > 0 ? [`${countOf(waived, 'finding')} waived`] : []),
    ...(open.length > 0 ? [`open by declaration: ${listOf(open, 4)}`] : []),
    ...(charts > 0 ? [`${countOf(charts, 'chart')} not rendered`] : []),
    ...(charts + selectors > 0 ? [`labels assumed for ${countOf(charts + selectors, 'app')}`] : []),
  ];
  const flows = countOf(declaredCount(intent, universe), 'declared flow');
  return `Verified: the manifests allow ${flows} and DNS, and nothing else${limits.length > 0 ? ` (${limits.join('; ')})` : ''}.`;
}
