import { quote } from '../../diagnostics/wording.js';
import { getOrAdd } from '../../util/collections.js';
import type { Field } from './field.js';

/** A `matchName` or `matchPattern`, in lower case and without its final dot. */
export function hostPattern(field: Field): string | undefined {
  if (field.holdsVariable()) return undefined;
  field.withKeys(['matchName', 'matchPattern']);
  const [name, pattern] = [field.at('matchName').text(), field.at('matchPattern').text()];
  if (!name === !pattern) return field.refuse('needs either matchName or matchPattern', 'Give exactly one.');
  const text = (name || pattern || '').trim();
  if (!(name ? /^[\w.-]+$/ : /^[\w.*-]+$/).test(text)) {
    return field.refuse(`is ${quote(text)}, which is no host name`, 'Write a bare name, and use matchPattern for "*".');
  }
  return text.toLowerCase().replace(/\.$/, '');
}

/** `*` stands for any run of characters here. A backtracking expression could take for ever on a pattern of many. */
export function matchesGlob(glob: string, text: string): boolean {
  const [head = '', ...rest] = glob.split('*');
  const tail = rest.pop();
  if (tail === undefined) return text === head;
  let position = text.startsWith(head) ? head.length : Infinity;
  for (const piece of rest) {
    const found = position === Infinity ? -1 : text.indexOf(piece, position);
    position = found < 0 ? Infinity : found + piece.length;
  }
  return position <= text.length - tail.length && text.endsWith(tail);
}

/**
 * Whether every name that `inner` matches is matched by `outer`. A `*` stays within one label, unless it is the whole
 * pattern. A leading `**.` is one label or more.
 */
export function coversHost(outer: string, inner: string): boolean {
  if (outer === inner || /^\*+$/.test(outer)) return true;
  if (/^\*+$/.test(inner)) return false;
  const [wide, narrow] = [outer.split('.'), inner.split('.')];
  const isDeep = wide[0] === '**';
  if (isDeep ? narrow.length < wide.length : narrow.length !== wide.length || narrow[0] === '**') return false;
  return wide.every((label, index) => matchesGlob(label, narrow[narrow.length - wide.length + index] ?? ''));
}

/** Finds the names that a pattern covers, by their places in a list, trying only those that end as it does. */
export function hostFinder(names: readonly string[]): (pattern: string) => number[] {
  const byEnding = new Map<string, number[]>();
  for (const [place, name] of names.entries()) {
    const labels = name.split('.');
    for (let from = 0; from <= labels.length; from++)
      getOrAdd(byEnding, labels.slice(from).join('.'), () => []).push(place);
  }
  return (pattern) => {
    const labels = pattern.split('.');
    const ending = labels.slice(labels.findLastIndex((label) => label.includes('*')) + 1).join('.');
    return (byEnding.get(ending) ?? []).filter((place) => coversHost(pattern, names[place] ?? ''));
  };
}
