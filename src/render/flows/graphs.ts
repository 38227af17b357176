import type { Block } from '../../analysis/flows/blocks.js';
import type { Party } from '../../analysis/flows/parties.js';
import { describeAccess } from '../../analysis/sets/access.js';
import { groupBy } from '../../util/collections.js';
import { printable } from '../printable.js';
import { nameOf } from './lines.js';

/** Each party once, by its cluster. Outside peers have none. */
function nodesOf(blocks: readonly Block[]): Map<string | undefined, Party[]> {
  const parties = new Map(blocks.flatMap(({ from, to }) => [from, to]).map((party) => [nameOf(party), party]));
  return groupBy(parties.values(), ({ cluster }) => cluster);
}

function crosses({ from, to }: Block): boolean {
  return !from.isOutside && !to.isOutside && from.cluster !== to.cluster;
}

/** Graphviz reads entities and backslash escapes inside quotes too. */
function dotString(text: string): string {
  return `"${printable(text).replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;')}"`;
}

export function flowsAsDot(blocks: readonly Block[]): string {
  const node = (party: Party): string =>
    `${dotString(nameOf(party))} [label=${dotString(party.label)}${party.isOutside ? ', shape=ellipse' : ''}];`;
  const nodes = [...nodesOf(blocks)].flatMap(([cluster, parties], index) =>
    cluster === undefined
      ? parties.map(node)
      : [
          `subgraph cluster_${index} {`,
          `  label=${dotString(cluster)};`,
          ...parties.map((party) => `  ${node(party)}`),
          '}',
        ],
  );
  const edges = blocks.map((block) => {
    const ends = [block.from, block.to].map((party) => dotString(nameOf(party))).join(' -> ');
    return `${ends} [label=${dotString(describeAccess(block.access))}${crosses(block) ? ', penwidth=2.5' : ''}];`;
  });
  const body = ['rankdir=LR;', 'node [shape=box];', ...nodes, ...edges];
  return `digraph flows {\n${body.map((line) => `  ${line}\n`).join('')}}\n`;
}

/** Mermaid has entity codes of its own, and no other escape. */
function mermaidString(text: string): string {
  return `"${printable(text).replace(/[^\p{L}\p{N} ./:,=()-]/gu, (character) => `#${character.codePointAt(0)};`)}"`;
}

export function flowsAsMermaid(blocks: readonly Block[]): string {
  const byCluster = nodesOf(blocks);
  const ids = new Map([...byCluster.values()].flat().map((party, index) => [nameOf(party), `n${index}`]));
  const node = (party: Party): string => {
    const label = mermaidString(party.label);
    return `${ids.get(nameOf(party))}${party.isOutside ? `([${label}])` : `[${label}]`}`;
  };
  const nodes = [...byCluster].flatMap(([cluster, parties], index) =>
    cluster === undefined
      ? parties.map(node)
      : [`subgraph c${index}[${mermaidString(cluster)}]`, ...parties.map((party) => `  ${node(party)}`), 'end'],
  );
  const edges = blocks.map(
    (block) =>
      `${ids.get(nameOf(block.from))} ${crosses(block) ? '==>' : '-->'}|${mermaidString(describeAccess(block.access))}| ${ids.get(nameOf(block.to))}`,
  );
  return `flowchart LR\n${[...nodes, ...edges].map((line) => `  ${line}\n`).join('')}`;
}
