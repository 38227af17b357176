import type { Block } from '../../analysis/flows/blocks.js';
import { sentenceList } from '../../diagnostics/wording.js';
import { groupBy, sortedBy } from '../../util/collections.js';
import { code, prose, tableHead, tableRow } from '../markdown.js';
import { printable } from '../printable.js';
import { alignLines, linesOf, type Line } from './lines.js';

function titleOf({ clusters }: Line): string {
  if (!clusters) return 'Across clusters';
  return clusters.length === 0 ? '' : `In ${clusters.length > 1 ? 'each of ' : ''}${sentenceList(clusters, Infinity)}`;
}

/** What crosses clusters comes first, then what most clusters share. */
function sectionsOf(blocks: readonly Block[], isFolded: boolean): [title: string, lines: Line[]][] {
  const sections = sortedBy(groupBy(linesOf(blocks, isFolded), titleOf), ([title]) => title);
  const reachOf = ([, [{ clusters }]]: (typeof sections)[number]): number =>
    clusters?.length ?? Number.MAX_SAFE_INTEGER;
  return sections.sort((a, b) => reachOf(b) - reachOf(a));
}

export function flowsAsText(blocks: readonly Block[], isFolded: boolean): string {
  const sections = sectionsOf(blocks, isFolded).map(([title, lines]) =>
    title === '' ? alignLines(lines) : [printable(title), ...alignLines(lines).map((line) => `  ${line}`)],
  );
  return sections.map((lines) => `${lines.join('\n')}\n`).join('\n');
}

export function flowsAsMarkdown(blocks: readonly Block[], isFolded: boolean): string {
  const sections = sectionsOf(blocks, isFolded).map(([title, lines]) => [
    ...(title === '' ? [] : [`### ${prose(title)}`, '']),
    ...tableHead(['From', 'To', 'Ports']),
    ...lines.map(({ from, to, ports }) => tableRow([from, to, ports].map(code))),
  ]);
  return sections.map((lines) => `${lines.join('\n')}\n`).join('\n') || 'No flows.\n';
}
