import { sentenceList } from '../../diagnostics/wording.js';
import { canonicalJson } from '../../differences/spelling.js';
import type { Difference } from './types.js';

const LONGEST_VALUE = 160;

/** The lines of a text or the items of a list, as JSON. Undefined for any other value. */
function piecesOf(text: string): string[] | undefined {
  const value: unknown = JSON.parse(text);
  if (Array.isArray(value)) return value.map((item) => canonicalJson(item));
  return typeof value === 'string' && value.includes('\n')
    ? value.split('\n').map((line) => JSON.stringify(line))
    : undefined;
}

/** Keeps the end of the text in which they part, and cuts what follows. */
function shortened(texts: readonly string[], most: number): string[] {
  if (texts.every(({ length }) => length <= most)) return [...texts];
  const [first = ''] = texts;
  let common = 0;
  while (texts.length > 1 && common < first.length && texts.every((text) => text[common] === first[common])) common++;
  const start = Math.max(0, common - 40);
  return texts.map(
    (text) => `${start > 0 ? '…' : ''}${text.slice(start, start + most)}${text.length > start + most ? '…' : ''}`,
  );
}

/** Of long lists and files, only the pieces that not all have: the rest would hide them, and changes alike in all. */
function oddPieces(texts: readonly string[]): string[] | undefined {
  const pieces = texts.map(piecesOf);
  const isLong = texts.some((text) => text.length > 60 || text.includes('\\n'));
  if (texts.length < 2 || !isLong || pieces.includes(undefined)) return undefined;
  const sets = pieces.map((each) => new Set(each));
  const odd = pieces.map((own = []) => own.filter((piece) => !sets.every((set) => set.has(piece))));
  if (new Set(odd.map((own) => own.join('\n'))).size < new Set(texts).size) return undefined;
  return odd.map((own) => (own.length > 0 ? `… ${own.join(', ')} …` : 'no more than the rest'));
}

/** Values as JSON, for people to tell apart. Undefined stands for a field that is not there. */
export function contrast(
  texts: readonly (string | undefined)[],
  isSecret: boolean,
  most: number = LONGEST_VALUE,
): string[] {
  const given = texts.flatMap((text) => text ?? []);
  const hidden = (): string[] => given.map((_, index) => (index === 0 ? 'a secret value' : 'another'));
  const shown = isSecret ? hidden() : shortened(oddPieces(given) ?? given, most);
  return texts.map((text) => (text === undefined ? 'none' : (shown.shift() ?? '')));
}

function clustersHave(clusters: readonly string[]): string {
  return `${sentenceList(clusters)} ${clusters.length === 1 ? 'has' : 'have'}`;
}

/** As in `east has 2, west has 3`. */
export function describeVariants({ variants, isSecret }: Difference, most?: number): string {
  const texts = variants.map(({ text }) => text);
  const shown = contrast(texts, isSecret, most);
  return variants.map(({ clusters }, index) => `${clustersHave(clusters)} ${shown[index]}`).join(', ');
}
