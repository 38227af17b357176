import { compareText } from '../util/collections.js';
import { isPlainRecord, type PlainRecord } from '../util/records.js';
import { spellKey, spellLiteral, spellText } from './yaml-scalars.js';

const LEADING_KEYS: readonly string[] = ['name', 'namespace'];
const LEADING_KEYS_AT_TOP: readonly string[] = ['apiVersion', 'kind', 'metadata', ...LEADING_KEYS];

/** A reader looks no further for the colon, so a longer key needs the explicit form, `? key`. */
const LONGEST_IMPLICIT_KEY = 1024;

const MOST_LAYOUTS_PER_KEY = 16;
const MOST_FIRST_KEYS = 1000;

/** A key with its colon, or a dash. It remembers its last scalar, which is most often the next one too. */
class Opener {
  private lastValue: unknown;
  private lastText = '';

  constructor(readonly text: string) {}

  withScalar(value: unknown, margin: string): string {
    if (value !== this.lastValue) {
      const spelt = typeof value === 'string' ? spellText(value, margin) : spellLiteral(value);
      this.lastText = `${this.text} ${spelt}`;
      this.lastValue = value;
    }
    return this.lastText;
  }
}

/** How an entry of a collection begins, on the line that is open and on a new one. */
interface Openers {
  readonly inline: Opener;
  readonly onNewLine: Opener;
}

interface Field extends Openers {
  /** Its position among the record's own keys. */
  readonly index: number;
  readonly isExplicit: boolean;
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
  readonly dash: Openers;
  private readonly layouts = new Map<string | undefined, Layout[]>();
  private below: Level | undefined;

  /** `margin` is a line feed and the indentation. */
  constructor(readonly margin: string) {
    this.dash = this.openers('-');
  }

  get isTop(): boolean {
    return this.margin === '\n';
  }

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

  private openers(text: string): Openers {
    // The first entry of a document has nothing before it on its line.
    return { inline: new Opener(this.isTop ? text : ` ${text}`), onNewLine: new Opener(this.margin + text) };
  }

  private layOut(keys: readonly string[]): Field[] {
    const { isTop } = this;
    const leading = isTop ? LEADING_KEYS_AT_TOP : LEADING_KEYS;
    const rank = (key: string): number => (leading.includes(key) ? leading.indexOf(key) : leading.length);
    return [...keys.entries()]
      .sort(([, a], [, b]) => rank(a) - rank(b) || compareText(a, b))
      .map(([index, key]) => {
        const spelt = spellKey(key, isTop);
        const isExplicit = key.includes('\n') || [...spelt].length > LONGEST_IMPLICIT_KEY;
        const { inline, onNewLine } = this.openers(isExplicit ? `? ${spelt}${this.margin}:` : `${spelt}:`);
        return { index, isExplicit, inline, onNewLine };
      });
  }
}

const TOP = new Level('\n');

/** Collects the pieces of a text. Joined, they are one flat string; added together, they would all stay in memory. */
class Writer {
  readonly pieces: string[] = [];

  document(value: unknown): void {
    // A block that is a whole document cannot say how far it is indented.
    if (typeof value === 'string') this.pieces.push(spellKey(value, true));
    else if (Array.isArray(value)) this.list(value, TOP, true);
    else if (isPlainRecord(value)) this.record(value, TOP, true);
    else this.pieces.push(spellLiteral(value));
    this.pieces.push('\n');
  }

  /** A collection starts on the opener's line if `isInline`, and else on the next. */
  private entry(opener: Opener, value: unknown, level: Level, isInline: boolean): void {
    if (Array.isArray(value)) {
      this.pieces.push(opener.text);
      this.list(value, level, isInline);
    } else if (isPlainRecord(value)) {
      this.pieces.push(opener.text);
      this.record(value, level, isInline);
    } else {
      this.pieces.push(opener.withScalar(value, level.margin));
    }
  }

  private list(items: readonly unknown[], level: Level, isInline: boolean): void {
    const { dash, deeper } = level;
    for (let index = 0; index < items.length; index++) {
      this.entry(isInline && index === 0 ? dash.inline : dash.onNewLine, items[index] ?? null, deeper, true);
    }
    if (items.length === 0) this.pieces.push(level.isTop ? '[]' : ' []');
  }

  private record(record: PlainRecord, level: Level, isInline: boolean): void {
    const values = Object.values(record);
    let isEmpty = true;
    for (const field of level.fieldsOf(record)) {
      const value = values[field.index];
      if (value === undefined) continue;
      this.entry(isInline && isEmpty ? field.inline : field.onNewLine, value, level.deeper, field.isExplicit);
      isEmpty = false;
    }
    if (isEmpty) this.pieces.push(level.isTop ? '{}' : ' {}');
  }
}

/**
 * The same values always give the same text, and Kubernetes reads every string back unchanged.
 * A few strings are lost inside kustomize however they are written; `textLostInKustomize` finds those.
 */
export function toYaml(documents: readonly unknown[], heading: string = ''): string {
  const writer = new Writer();
  writer.pieces.push(heading);
  for (const [index, document] of documents.entries()) {
    if (index > 0) writer.pieces.push('---\n');
    writer.document(document);
  }
  return writer.pieces.join('');
}
