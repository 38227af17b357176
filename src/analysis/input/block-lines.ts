/** The rank of an empty line, which belongs to whatever is above it. */
const EMPTY = 0xffff;

/** Anything indented further may be nested beyond the limit of the full parser, which must then say so. */
const MOST_INDENT = 64;

const [SPACE, DASH] = [0x20, 0x2d];

/**
 * Where the lines of a document start, and how they nest. A line's rank is twice its indentation, and one more for an
 * item of a list, so a line holds those after it that rank higher, even a list that is not indented below its key.
 */
export class BlockLines {
  count = 0;
  private starts = new Int32Array(1024);
  private ranks = new Uint16Array(1024);

  /** Forgets the lines that it had. False if the last one has no line feed. */
  scan(text: string, start: number, end: number): boolean {
    let count = 0;
    let offset = start;
    while (offset < end) {
      if (count + 1 === this.starts.length) this.grow();
      let content = offset;
      while (text.charCodeAt(content) === SPACE) content++;
      const lineEnd = text.indexOf('\n', content);
      if (lineEnd < 0 || content - offset >= EMPTY >> 1) return false;
      const isItem = text.charCodeAt(content) === DASH && text.charCodeAt(content + 1) === SPACE;
      this.starts[count] = offset;
      this.ranks[count++] = lineEnd === offset ? EMPTY : 2 * (content - offset) + (isItem ? 1 : 0);
      offset = lineEnd + 1;
    }
    this.starts[count] = offset;
    this.count = count;
    return offset === end;
  }

  /** For the line after the last, the end of the document. */
  startOf(line: number): number {
    return this.starts[line] ?? 0;
  }

  rankOf(line: number): number {
    return this.ranks[line] ?? EMPTY;
  }

  /** Whether a map or a list may start on this line. */
  mayOpen(line: number): boolean {
    return this.rankOf(line) <= 2 * MOST_INDENT;
  }

  /** The first line after `line`, and not after `end`, that has at most this rank. */
  endOf(line: number, rank: number, end: number): number {
    let next = line + 1;
    while (next < end && this.rankOf(next) > rank) next++;
    return next;
  }

  private grow(): void {
    const { starts, ranks } = this;
    this.starts = new Int32Array(2 * starts.length);
    this.starts.set(starts);
    this.ranks = new Uint16Array(2 * ranks.length);
    this.ranks.set(ranks);
  }
}
