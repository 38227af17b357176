import { compareText } from '../util/collections.js';
import { isPlainRecord, type PlainRecord } from '../util/records.js';
import { spellKey, spellLiteral, spellText } from './yaml-scalars.js';

const LEADING_KEYS: readonly string[] = ['name', 'namespace'];
const LEADING_KEYS_AT_TOP: readonly string[] = ['apiVersion', 'kind', 'metadata', ...LEADING_KEYS];

/** A reader looks no further for the colon, so a longer key needs the explicit form, `? key`. */
const LONGEST_IMPLICIT_KEY = 1024;

const MOST_LAYOUTS_PER_KEY = 16;
const MOST_FIRST_KEYS = 1000;

interface Field {
  /** Its position among the record's own keys. */
  readonly index: number;
  readonly isExplicit: boolean;
  /** The key and its colon, on the line that is open and on a new one. */
  readonly inline: string;
  readonly onNewLine: string;
}

/** How to write any record that has exactly `keys`, in this order. */
interface Layout {
  readonly keys: readonly string[];
  readonly fields: readonly Field[];
}

function areSame(a: readonly string[], b: readonly string[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

/** One depth of indentation. Thousands of records have the same keys, so it sorts and spells each set of them once. */
class Level {
  private readonly layouts = new Map<string | undefined, Layout[]>();
  private below: Level | undefined;

  /** `margin` is a line feed and the indentation. */
  constructor(readonly margin: string) {}

  get deeper(): Level {
    return (this.below ??= new Level(`${this.margin}  `));
  }

  fieldsOf(record: PlainRecord): readonly Field[] {
    const keys = Object.keys(record);
    const known = this.layouts.get(keys[0]) ?? [];
    for (const layout of known) if (areSame(layout.keys, keys)) return layout.fields;
    const fields = this.layOut(keys);
    if (this.layouts.size >= MOST_FIRST_KEYS) this.layouts.clear();
    this.layouts.set(keys[0], [{ keys, fields }, ...known.slice(0, MOST_LAYOUTS_PER_KEY - 1)]);
    return fields;
  }

  private layOut(keys: readonly string[]): Field[] {
    const isTop = this.margin === '\n';
    const leading = isTop ? LEADING_KEYS_AT_TOP : LEADING_KEYS;
    const rank = (key: string): number => (leading.includes(key) ? leading.indexOf(key) : leading.length);
    return [...keys.entries()]
      .sort(([, a], [, b]) => rank(a) - rank(b) || compareText(a, b))
      .map(([index, key]) => {
        const spelt = spellKey(key, isTop);
        const isExplicit = key.includes('\n') || [...spelt].length > LONGEST_IMPLICIT_KEY;
        const inline = isExplicit ? `? ${spelt}${this.margin}:` : `${spelt}:`;
        return { index, isExplicit, inline, onNewLine: this.margin + inline };
      });
  }
}

const TOP = new Level('\n');

/** What follows a key or a dash. A collection starts on the line that is open if `isInline`, and else on the next. */
function written(value: unknown, level: Level, isInline: boolean): string {
  if (typeof value === 'string') return ` ${spellText(value, level.margin)}`;
  if (Array.isArray(value)) return writtenList(value, level, isInline);
  if (isPlainRecord(value)) return writtenRecord(value, level, isInline);
  return ` ${spellLiteral(value)}`;
}

function writtenList(items: readonly unknown[], level: Level, isInline: boolean): string {
  let text = '';
  for (const item of items) {
    text += `${isInline && text === '' ? ' ' : level.margin}-${written(item ?? null, level.deeper, true)}`;
  }
  return text || ' []';
}

function writtenRecord(record: PlainRecord, level: Level, isInline: boolean): string {
  const values = Object.values(record);
  let text = '';
  for (const { index, isExplicit, inline, onNewLine } of level.fieldsOf(record)) {
    const value = values[index];
    if (value === undefined) continue;
    text += (isInline && text === '' ? ` ${inline}` : onNewLine) + written(value, level.deeper, isExplicit);
  }
  return text || ' {}';
}

function writtenDocument(document: unknown): string {
  // A block that is a whole document cannot say how far it is indented.
  const text = typeof document === 'string' ? ` ${spellKey(document, true)}` : written(document, TOP, true);
  return `${text.slice(1)}\n`;
}

/**
 * The same values always give the same text, and Kubernetes reads every string back unchanged.
 * A few strings are lost inside kustomize however they are written; `textLostInKustomize` finds those.
 */
export function toYaml(documents: readonly unknown[], heading: string = ''): string {
  // Joining copies the pieces into one flat string. Added together, they would all stay in memory.
  return [heading, ...documents.flatMap((each, index) => [index > 0 ? '---\n' : '', writtenDocument(each)])].join('');
}
