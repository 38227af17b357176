import { countOf } from '../diagnostics/wording.js';
import { sum } from '../util/collections.js';
import { shellWord } from '../util/shell.js';
import type { Action, NodeFacts, Step } from './types.js';

// A pool has one step, which is repeated on each of its machines. Their names are not known, so a variable stands in.

export function countMachines(nodes: readonly NodeFacts[]): number {
  return sum(nodes.map(({ poolSize = 1 }) => poolSize));
}

/** Where an action is done. */
export function hostOf({ name, poolSize }: NodeFacts): string {
  return poolSize === undefined ? name : '$NODE';
}

/** The node's name after `prefix`, as a word of a command. */
export function nodeWord({ name, poolSize }: NodeFacts, prefix: string = ''): string {
  return poolSize === undefined ? shellWord(prefix + name) : `"${prefix}\${NODE:?}"`;
}

/** For a title. */
export function describeTarget({ name, poolSize }: NodeFacts): string {
  if (poolSize === undefined) return name;
  return `${poolSize > 1 ? `each of the ${countOf(poolSize, 'node')}` : 'the node'} of the pool ${name}`;
}

export function targetOf({ name, poolSize }: NodeFacts): Pick<Step, 'node' | 'pool'> {
  return poolSize === undefined ? { node: name } : { pool: { name, count: poolSize } };
}

export function forEachIn({ poolSize }: NodeFacts): Action[] {
  if (poolSize === undefined) return [];
  return [
    {
      text: `Do what follows${poolSize > 1 ? ' for one node of the pool at a time,' : ''} with the node's name in NODE`,
    },
  ];
}
