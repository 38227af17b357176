import type { ObjectChange } from '../../analysis/changes/objects.js';
import type { Difference } from '../../analysis/diff/compare.js';
import { blocksOf } from '../../analysis/flows/blocks.js';
import { Listing } from '../../analysis/flows/listing.js';
import { pathOf } from '../../analysis/notices.js';
import { countOf, formatCount, listOf, sentenceList } from '../../diagnostics/wording.js';
import { groupBy, isDefined, sortedUnique } from '../../util/collections.js';
import { linesOf } from '../flows/lines.js';
import { adviceOn } from './advice.js';
import { DIFF_FOLDING, flowGroupsOf, withClusters, type FlowGroup, type ReasonedLine } from './flow-groups.js';

export interface Item {
  /** A name to copy, which goes in front. */
  readonly id?: string;
  readonly text: string;
  readonly hint?: string;
  readonly lines?: readonly ReasonedLine[];
}

export interface Section {
  readonly title: string;
  /** Whether a reviewer must see it without unfolding anything. */
  readonly isUrgent: boolean;
  readonly groups?: readonly FlowGroup[];
  readonly items?: readonly Item[];
}

/** A difference in words, in the order in which a reviewer needs them, for any format to lay out. */
export interface Review {
  readonly headline: string;
  /** How to read the flows, where that is not plain. */
  readonly legend: string | undefined;
  readonly sections: readonly Section[];
}

/** Says once what is the same in several clusters. */
function perCluster<T extends { readonly cluster: string | undefined }>(
  changes: readonly T[],
  describe: (change: T) => string,
): Item[] {
  return Array.from(groupBy(changes, describe), ([text, alike]) => {
    const clusters = sortedUnique(alike.map(({ cluster }) => cluster).filter(isDefined));
    return {
      text: clusters.length > 0 ? `In ${sentenceList(clusters, Infinity)}, ${text}` : text.replace(/^the/, 'The'),
    };
  });
}

function isolationItems({ isolation }: Difference): Item[] {
  const alike = groupBy(isolation, ({ cluster, direction, isolated }) => `${cluster} ${direction} ${isolated}`);
  const batches = [...alike.values()].map((changes) => ({ ...changes[0], changes }));
  return perCluster(batches, ({ direction, isolated, changes }) => {
    const names = changes.flatMap(({ namespace, workloads }) =>
      workloads.includes('*')
        ? [namespace === '*' ? 'unseen namespaces' : `the namespace ${namespace}`]
        : workloads.map((name) => `${namespace}/${name}`),
    );
    return `the ${direction} of ${sentenceList(names, 12)} is ${isolated ? 'now denied unless a rule allows it' : 'no longer restricted'}.`;
  });
}

function podSecurityItems({ podSecurity }: Difference): Item[] {
  const alike = groupBy(
    podSecurity,
    ({ cluster, namespace, before, after }) => `${cluster} ${namespace} ${before} ${after}`,
  );
  const batches = [...alike.values()].map((changes) => ({ ...changes[0], modes: changes.map(({ mode }) => mode) }));
  return perCluster(batches, ({ namespace, modes, before = 'none', after = 'none', stricter }) => {
    const effect =
      stricter && modes.includes('enforce')
        ? ' Pods that break it keep running, but are refused when they are replaced.'
        : '';
    return `the namespace ${namespace} goes from ${before} to ${after} (${modes.join(', ')}).${effect}`;
  });
}

function objectItems({ objects }: Difference): Item[] {
  const nameOf = ({ namespace, name }: ObjectChange): string => pathOf(namespace, name);
  const whole = (['removed', 'added'] as const).flatMap((change) => {
    const byKind = groupBy(
      objects.filter((each) => each.change === change),
      ({ cluster, kind }) => `${cluster} ${kind}`,
    );
    const batches = [...byKind.values()].map((each) => ({ ...each[0], names: each.map(nameOf) }));
    return perCluster(batches, ({ kind, names }) => `${kind} ${listOf(names, 5)}: ${change}.`);
  });
  const changed = objects.filter(({ change }) => change === 'changed');
  return [
    ...perCluster(changed, (each) => `${each.kind} ${nameOf(each)}: ${each.fields?.join(', ') ?? 'changed'}.`),
    ...whole,
  ];
}

function outageItems({ outages, universe, closed }: Difference): { count: number; items: Item[] } {
  const listed = outages.map((outage) => ({ outage, listing: new Listing(universe, outage.calls) }));
  const items = listed.map(({ outage, listing }) => {
    const lines = linesOf(blocksOf(listing, closed.enforcement.population.all, DIFF_FOLDING), true);
    const { message, hint } = adviceOn(outage);
    return { text: message, hint, lines: lines.map((line) => ({ ...withClusters(line), reasons: [] })) };
  });
  return { count: listed.reduce((sum, { listing }) => sum + listing.count(), 0), items };
}

function riskItems({ risks }: Difference): Item[] {
  const ordered = risks.toSorted((a, b) => Number(a.accepted !== undefined) - Number(b.accepted !== undefined));
  return ordered.map(({ id, message, hint, accepted }) => ({
    id,
    text: message,
    hint: accepted === undefined ? hint : `Accepted: ${accepted}`,
  }));
}

export function reviewOf(difference: Difference): Review {
  const { risks, objects, unevaluated } = difference;
  const [opened, closed, outages] = [
    flowGroupsOf(difference.opened),
    flowGroupsOf(difference.closed),
    outageItems(difference),
  ];
  const texts = (changes: readonly { readonly message: string }[]): Item[] =>
    changes.map(({ message }) => ({ text: message }));
  const sections: Section[] = [
    { title: 'Risks', isUrgent: true, items: riskItems(difference) },
    { title: 'Opened', isUrgent: true, groups: opened.groups },
    { title: 'Closed', isUrgent: false, groups: closed.groups },
    { title: 'Rollout order', isUrgent: true, items: outages.items },
    { title: 'Isolation', isUrgent: true, items: isolationItems(difference) },
    { title: 'Pod Security', isUrgent: true, items: podSecurityItems(difference) },
    { title: 'Published', isUrgent: true, items: texts(difference.published) },
    { title: 'Exports', isUrgent: false, items: texts(difference.exports) },
    { title: 'Cautions', isUrgent: true, items: texts(difference.cautions) },
    { title: 'Other objects', isUrgent: false, items: objectItems(difference) },
  ].filter(({ groups, items }) => (groups ?? items).length > 0);

  const accepted = risks.filter((risk) => risk.accepted !== undefined).length;
  const counts = [
    `${countOf(opened.count, 'flow')} opened, ${formatCount(closed.count)} closed`,
    ...(risks.length > 0 ? [`${countOf(risks.length, 'risk')}${accepted > 0 ? ` (${accepted} accepted)` : ''}`] : []),
    ...(outages.count > 0 ? [`${countOf(outages.count, 'call')} broken during the rollout`] : []),
    ...(objects.length > 0 ? [`${countOf(objects.length, 'other object')} changed`] : []),
  ];
  const caveat = unevaluated.length > 0 ? ` ${countOf(unevaluated.length, 'thing')} could not be evaluated.` : '';
  const lines = [...opened.groups, ...closed.groups].flatMap((group) => group.lines);
  const hasStandIns = lines.some(({ from, to }) => [from, to].some((name) => /\/\*($|\[)/.test(name)));
  const legend = hasStandIns ? 'In a name, * stands for the pods or namespaces that no manifest shows.' : undefined;
  return {
    legend,
    headline: `${sections.length === 0 ? 'No change in meaning' : counts.join('; ')}.${caveat}`,
    sections,
  };
}
