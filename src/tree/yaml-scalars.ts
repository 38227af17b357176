/** How the writer spells one scalar. js-yaml decides whatever is not plainly safe. */
import { DEFAULT_SCALAR_STYLE_RULES, DUMP_SCHEMA, SCALAR_STYLE, jsToAst, present, strTag } from 'js-yaml';
import type { Node, PresenterOptions } from 'js-yaml';
import { looksLikeNumberOrDate } from './go-scalars.js';

/** Names, images and paths. Every word with another meaning, such as `false` or `null`, is too short to match. */
const PLAINLY_BARE = /^[a-z/][\w./@:-]{4,}[\w/]$/i;

/** YAML 1.1 breaks lines at U+0085, U+2028 and U+2029. The others would be invisible to a reviewer. */
const NEEDS_ESCAPE = /[\x7F-\xA0\u2028\u2029\uFEFF\uFFFE\uFFFF]/;

/** Go's reader takes a tab at the start of a block for indentation. Later tabs, as in a Makefile, are safe. */
const UNFIT_FOR_BLOCK = /^\n*\t|^\s+$/;

const UNPRINTABLE = /[^\t\n -\u{10FFFF}]|\p{Surrogate}/u;
const PRINTABLE_ASCII = /^[\t\n -~]*$/;

const PRESENTER: PresenterOptions = {
  // This schema quotes whatever YAML 1.1 or 1.2 would read as something else: `on`, `1:30`, `~`, `=`.
  schema: DUMP_SCHEMA,
  lineWidth: -1,
  quoteStyle: 'double',
  scalarStyleRules: [DEFAULT_SCALAR_STYLE_RULES.fallbackToDoubleQuoted],
};

function presented(contents: Node): string {
  return present([{ contents, directives: [] }], PRESENTER).slice(0, -1);
}

function presentedText(value: string, isQuoted: boolean): string {
  const style = isQuoted ? SCALAR_STYLE.DOUBLE_QUOTED : SCALAR_STYLE.PLAIN;
  return presented({ kind: 'scalar', tag: strTag.tagName, tagged: false, style, value });
}

function needsQuotes(text: string): boolean {
  return /[\t\n]/.test(text) || NEEDS_ESCAPE.test(text) || looksLikeNumberOrDate(text);
}

/** Only at the start of a line does `---` or `...` end a document, and js-yaml takes a lone scalar to stand there. */
function spellWithinLine(text: string): string {
  if (needsQuotes(text)) return presentedText(text, true);
  if (!/^(---|\.\.\.)( |$)/.test(text)) return presentedText(text, false);
  const twin = `xxx${text.slice(3)}`;
  return presentedText(twin, false) === twin ? text : presentedText(text, true);
}

/** A key of the document itself starts its line. */
export function spellKey(key: string, startsLine: boolean): string {
  // kustomize splits a file at any line that starts this way, before it parses.
  if (key.startsWith('---')) return presentedText(key, true);
  return startsLine ? presentedText(key, needsQuotes(key)) : spellWithinLine(key);
}

function fitsBlock(text: string): boolean {
  const isPrintable = PRINTABLE_ASCII.test(text) || !(NEEDS_ESCAPE.test(text) || UNPRINTABLE.test(text));
  return isPrintable && !UNFIT_FOR_BLOCK.test(text);
}

function block(text: string, margin: string): string {
  const indentation = /^\n* /.test(text) ? '2' : '';
  const chomping = text.endsWith('\n\n') ? '+' : text.endsWith('\n') ? '' : '-';
  let written = `|${indentation}${chomping}`;
  for (const line of (chomping === '-' ? text : text.slice(0, -1)).split('\n')) {
    written += line === '' ? '\n' : margin + line;
  }
  return written;
}

/** A fleet repeats few words very often. The limits keep a process that compiles many fleets from hoarding them. */
const spellings = new Map<string, string>();
const MOST_SPELLINGS = 50_000;
const LONGEST_KEPT = 200;

/** `margin` is a line feed and the indentation of a block's lines, two more than that of its key or dash. */
export function spellText(text: string, margin: string): string {
  const known = spellings.get(text);
  if (known !== undefined) return known;
  if (text.includes('\n') && fitsBlock(text)) return block(text, margin);
  const spelt = PLAINLY_BARE.test(text) ? text : spellWithinLine(text);
  if (spellings.size >= MOST_SPELLINGS) spellings.clear();
  if (text.length <= LONGEST_KEPT) spellings.set(text, spelt);
  return spelt;
}

/** For anything but text and collections. */
export function spellLiteral(value: unknown): string {
  // String() drops the sign of -0, which js-yaml would write as a float, and an integer field would refuse.
  if (value === null || typeof value === 'boolean' || Number.isSafeInteger(value)) return String(value);
  const node = Number.isFinite(value) ? jsToAst(value, DUMP_SCHEMA)[0]?.contents : undefined;
  if (!node) throw new TypeError(`A manifest holds only JSON values, not ${Object.prototype.toString.call(value)}.`);
  return presented(node);
}
