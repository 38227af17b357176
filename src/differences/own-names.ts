import { contains, parseAddress, parseCidr, prefixLength } from '../net/addresses.js';
import { getOrAdd } from '../util/collections.js';
import type { Member } from './types.js';

/** A part of a text that names the cluster, or is one of its addresses. */
interface Token {
  readonly sort: string;
  readonly end: number;
}

const ADDRESS = /(?<![\w.])(?:\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{0,4}(?::[\da-f]{0,4}){2,7})(?:\/\d{1,3})?(?!\w|\.\d)/gi;

function addressSorts(text: string, { ranges, pools }: Member): string[] {
  const block = parseCidr(text) ?? parseAddress(text);
  if (!block) return [];
  return [...ranges, ['pool', pools] as const].flatMap(([sort, cidrs]) =>
    cidrs
      .filter((range) => contains(range, block))
      .flatMap((range) => [`${sort}/${prefixLength(block)}`, ...(range.text === block.text ? [sort] : [])]),
  );
}

/** In JSON a line may start with `\n`, whose letter is no part of the next word. */
function isWholeWord(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - 2), start);
  return (!/[a-z\d]$/.test(before) || /^\\[nrt]$/.test(before)) && !/[a-z\d]/.test(text[end] ?? '');
}

/** By where they start. A name counts only as a whole word, so `east` is not in `eastern`. */
function tokensIn(text: string, member: Member): Map<number, Token[]> {
  const tokens = new Map<number, Token[]>();
  const add = (start: number, token: Token): unknown => getOrAdd(tokens, start, () => []).push(token);
  const lower = text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  for (const [sort, word] of member.words) {
    for (let start = lower.indexOf(word); start >= 0; start = lower.indexOf(word, start + 1)) {
      if (isWholeWord(lower, start, start + word.length)) add(start, { sort, end: start + word.length });
    }
  }
  for (const { 0: address, index } of text.replace(/\\[nrt]/g, '  ').matchAll(ADDRESS)) {
    for (const sort of addressSorts(address, member)) add(index, { sort, end: index + address.length });
  }
  return tokens;
}

/**
 * Whether two texts differ only where each has its own cluster's name, site, domain or address. Nothing is replaced, so
 * a word that both have is never a difference, even if it is the name of one of them.
 */
export function isAlikeButForNames(a: string, ofA: Member, b: string, ofB: Member): boolean {
  if (a === b) return true;
  const [inA, inB] = [tokensIn(a, ofA), tokensIn(b, ofB)];
  const starts = new Map<string, readonly [number, number]>([['0 0', [0, 0]]]);
  // A Map visits what is added while it is being walked.
  for (let [i, j] of starts.values()) {
    for (; i < a.length && j < b.length; i++, j++) {
      for (const mine of inA.get(i) ?? []) {
        const theirs = inB.get(j)?.filter(({ sort }) => sort === mine.sort) ?? [];
        for (const { end } of theirs) starts.set(`${mine.end} ${end}`, [mine.end, end]);
      }
      if (a[i] !== b[j]) break;
    }
    if (i === a.length && j === b.length) return true;
  }
  return false;
}

/** Equal for texts that may be alike but for names, so that not every pair need be tried. */
export function outlineOf(text: string, members: readonly Member[]): string {
  const covered = new Array<boolean>(text.length).fill(false);
  for (const member of members) {
    for (const [start, tokens] of tokensIn(text, member)) for (const { end } of tokens) covered.fill(true, start, end);
  }
  return text.replace(/[^]/g, (character, index: number) => (covered[index] ? '' : character));
}
