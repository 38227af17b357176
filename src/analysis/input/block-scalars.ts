import { readBare, readsByPlace } from './scalars.js';

// Keys and scalars in their plainest spellings. Each function gives undefined for any other, valid or not.

/** No control, tab, no-break space, line separator, byte order mark or surrogate: each has rules of its own. */
const ORDINARY = String.raw`\x20-\x7E\xA1-\u2027\u202A-\uD7FF\uE000-\uFEFE\uFF00-\uFFFD`;
const ODD_IN_LINE = new RegExp(`[^${ORDINARY}]`);
const ODD_IN_BLOCK = new RegExp(`[^\\n${ORDINARY}]`);

const KEY = /^(?:(\w[\w./-]{0,400}(?::[\w./-]{1,400})?)|"([\w./: -]{0,400})"|'([\w./: -]{0,400})'):(?: |$)/;
const BARE_START = /^(?:[\w/.$(+~^]|--?\w)/;
const ENDS_BARE = /: | #|[: ]$/;
const SINGLE_QUOTED = /^'[^']*(?:''[^']*)*'$/;
/** With only the escapes that JSON has too. */
const DOUBLE_QUOTED = /^"[^"\\]*(?:\\["\\nt][^"\\]*)*"$/;

/** Beyond this, the patterns for quotes could run out of stack. */
const LONGEST_QUOTED = 10_000;

export function isOrdinary(line: string): boolean {
  return !ODD_IN_LINE.test(line);
}

/** The key that a line starts with, and what follows its colon. */
export function splitAtKey(line: string): { readonly key: string; readonly rest: string } | undefined {
  const found = KEY.exec(line);
  const key = found?.[1] ?? found?.[2] ?? found?.[3];
  if (!found || key === undefined || key === '__proto__') return undefined;
  return { key, rest: line.slice(found[0].length) };
}

/** A value that is all of the rest of its line. */
export function readInline(text: string): unknown {
  if (!isOrdinary(text)) return undefined;
  if (BARE_START.test(text)) return ENDS_BARE.test(text) || readsByPlace(text) ? undefined : readBare(text, '', '');
  if (text === '{}') return {};
  if (text === '[]') return [];
  if (text.length > LONGEST_QUOTED) return undefined;
  if (SINGLE_QUOTED.test(text)) return text.slice(1, -1).replaceAll("''", "'");
  return DOUBLE_QUOTED.test(text) ? JSON.parse(text) : undefined;
}

/** The lines below `|` or `|-`, each of which is empty or has `indent` spaces, and the first no more than that. */
export function readLiteral(header: string, lines: string, indent: number): string | undefined {
  if (ODD_IN_BLOCK.test(lines) || lines.endsWith('\n\n') || lines.includes(' \n')) return undefined;
  const text = lines.slice(indent).replaceAll(`\n${' '.repeat(indent)}`, '\n');
  return header === '|' ? text : text.slice(0, -1);
}
