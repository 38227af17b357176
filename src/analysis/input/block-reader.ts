import type { PlainRecord } from '../../util/records.js';
import { BlockLines } from './block-lines.js';
import { isOrdinary, readInline, readLiteral, splitAtKey } from './block-scalars.js';
import type { Section } from './sections.js';
import { TextMemo } from './text-memo.js';

interface Pair {
  readonly key: string;
  readonly value: unknown;
}

/** A longer block seldom comes twice, and looking it up would read its text once more for each level. */
const LONGEST_SHARED = 400;

const [HASH, DASH] = [0x23, 0x2d];

/**
 * Reads the plain block style that programs write, many times faster than the full parser. It never reports a fault:
 * each method gives undefined at anything else, valid or not, and the full parser then reads that document.
 * Short blocks of the same text give the same object, so later stages can remember what they made of one.
 */
export class BlockReader {
  private text = '';
  private readonly lines = new BlockLines();
  private readonly pairs = new TextMemo<Pair>();
  private readonly items = new TextMemo<unknown>();
  private readonly heads = new TextMemo<ReturnType<typeof splitAtKey>>();

  /** The map that is the one document of a section. It is never shared itself. */
  read(text: string, { start, end }: Section): PlainRecord | undefined {
    const { lines } = this;
    this.text = text;
    if (!lines.scan(text, start, end)) return undefined;
    let first = text.charCodeAt(start) === DASH && text.startsWith('---\n', start) ? 1 : 0;
    for (; first < lines.count && text.charCodeAt(lines.startOf(first)) === HASH; first++) {
      if (!isOrdinary(this.restOf(first, 0))) return undefined;
    }
    return first < lines.count && lines.rankOf(first) === 0 ? this.map(first, lines.count, 0) : undefined;
  }

  private restOf(line: number, column: number): string {
    return this.text.slice(this.lines.startOf(line) + column, this.lines.startOf(line + 1) - 1);
  }

  private textOf(line: number, end: number, column: number): string {
    return this.text.slice(this.lines.startOf(line) + column, this.lines.startOf(end));
  }

  private isLong(line: number, end: number): boolean {
    return this.lines.startOf(end) - this.lines.startOf(line) > LONGEST_SHARED;
  }

  /** The first key may follow the dash of an item, so the rank of its line says nothing. */
  private map(first: number, end: number, column: number): PlainRecord | undefined {
    const map: Record<string, unknown> = {};
    for (let line = first; line < end;) {
      if (line > first && this.lines.rankOf(line) !== 2 * column) return undefined;
      const next = this.lines.endOf(line, 2 * column, end);
      const pair = this.sharedPair(line, next, column);
      if (!pair || Object.hasOwn(map, pair.key)) return undefined;
      map[pair.key] = pair.value;
      line = next;
    }
    return map;
  }

  private sharedPair(line: number, end: number, column: number): Pair | undefined {
    if (this.isLong(line, end)) return this.pair(line, end, column);
    const text = this.textOf(line, end, column);
    const known = this.pairs.get(text);
    if (known) return known;
    const pair = this.pair(line, end, column);
    // Not a literal block, whose lines may be indented enough for this key and too little for another.
    if (pair && (end === line + 1 || typeof pair.value !== 'string')) this.pairs.set(text, pair);
    return pair;
  }

  private pair(line: number, end: number, column: number): Pair | undefined {
    const text = this.restOf(line, column);
    const head = end === line + 1 ? splitAtKey(text) : this.headOf(text);
    const value = head && this.value(head.rest, line + 1, end, column);
    return head && value !== undefined ? { key: head.key, value } : undefined;
  }

  /** The lines that open a block are few, and come again and again. */
  private headOf(text: string): ReturnType<typeof splitAtKey> {
    const known = this.heads.get(text);
    if (known) return known;
    const head = splitAtKey(text);
    this.heads.set(text, head);
    return head;
  }

  /** `rest` follows a key or a dash at `column`, and the lines from `first` are below it. */
  private value(rest: string, first: number, end: number, column: number): unknown {
    if (first === end) return rest === '' ? null : readInline(rest);
    if (!this.lines.mayOpen(first)) return undefined;
    const rank = this.lines.rankOf(first);
    if (rest === '') return rank % 2 === 1 ? this.list(first, end, rank) : this.map(first, end, rank >> 1);
    const indent = rank >> 1;
    if ((rest !== '|' && rest !== '|-') || indent <= column) return undefined;
    for (let line = first; line < end; line++) if (this.lines.rankOf(line) < 2 * indent) return undefined;
    return readLiteral(rest, this.textOf(first, end, 0), indent);
  }

  private list(first: number, end: number, rank: number): unknown[] | undefined {
    const list: unknown[] = [];
    for (let line = first; line < end;) {
      if (this.lines.rankOf(line) !== rank) return undefined;
      const next = this.lines.endOf(line, rank, end);
      const item = this.sharedItem(line, next, rank >> 1);
      if (item === undefined) return undefined;
      list.push(item);
      line = next;
    }
    // A list that has grown holds room for many more items.
    return list.slice();
  }

  private sharedItem(line: number, end: number, column: number): unknown {
    if (this.isLong(line, end)) return this.item(line, end, column);
    // With its indentation, which decides whether the lines below go on with its map.
    const text = this.textOf(line, end, 0);
    const known = this.items.get(text);
    if (known !== undefined) return known;
    const item = this.item(line, end, column);
    this.items.set(text, item);
    return item;
  }

  private item(line: number, end: number, column: number): unknown {
    const inner = column + '- '.length;
    const map = this.map(line, end, inner);
    if (map) return map;
    const rest = this.restOf(line, inner);
    return rest === '' ? undefined : this.value(rest, line + 1, end, column);
  }
}
