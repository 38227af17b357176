import { isUtf8 } from 'node:buffer';
import { codePointName } from './lost-text.js';

/** A mistake in a user's YAML. Its words never hold a value from the file, which may be a Secret. */
export class YamlProblem extends Error {
  constructor(
    message: string,
    readonly hint: string,
    readonly line: number,
    readonly column: number,
  ) {
    super(message);
  }
}

/** A file's text, with the means to turn an offset into a line and a column. */
export class YamlText {
  private knownStarts: readonly number[] | undefined;

  /** `original` is the file itself, when `text` is a copy with some lines indented further. */
  constructor(
    readonly text: string,
    private readonly original?: YamlText,
  ) {}

  /** Lazy, because nobody asks for a line in most of the files that are read. */
  private get lineStarts(): readonly number[] {
    return (this.knownStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)]);
  }

  lineAt(offset: number): number {
    let [low, high] = [0, this.lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  placeAt(offset: number): { line: number; column: number } {
    const line = this.lineAt(offset);
    const added = this.original ? this.lengthOf(line) - this.original.lengthOf(line) : 0;
    return { line, column: Math.max(1, offset - (this.lineStarts[line - 1] ?? 0) - added + 1) };
  }

  problemAt(offset: number, message: string, hint: string): YamlProblem {
    const { line, column } = this.placeAt(offset);
    return new YamlProblem(message, hint, line, column);
  }

  private lengthOf(line: number): number {
    return (this.lineStarts[line] ?? this.text.length) - (this.lineStarts[line - 1] ?? 0);
  }
}

function isUtf16([first, second]: Uint8Array): boolean {
  const hasMark = (first === 0xff && second === 0xfe) || (first === 0xfe && second === 0xff);
  return hasMark || (second !== undefined && (first === 0) !== (second === 0));
}

function decode(bytes: Uint8Array): YamlText {
  if (isUtf16(bytes)) {
    const hint = 'Save it as UTF-8. In Windows PowerShell, ">" writes UTF-16; use "Out-File -Encoding utf8".';
    throw new YamlProblem('The file is UTF-16, and manifests must be UTF-8.', hint, 1, 1);
  }
  const source = new YamlText(new TextDecoder().decode(bytes));
  if (isUtf8(bytes)) return source;
  // Encoding the text again gives the same bytes up to the first bad one.
  const mended = Buffer.from(Buffer.from(bytes).toString());
  const firstBad = mended.findIndex((byte, index) => byte !== bytes[index]);
  const offset = new TextDecoder().decode(bytes.subarray(0, firstBad), { stream: true }).length;
  const hint = 'Save it as UTF-8. Binary data goes in base64, under "binaryData" in a ConfigMap.';
  throw source.problemAt(offset, 'The file is not valid UTF-8.', hint);
}

export const CONFLICT_MARKER = /^(?:(?:<{7}|>{7}|\|{7})(?: |$)|={7}$)/m;

/** What kustomize refuses, or splits into lines and documents differently from any other reader. */
const REFUSED: readonly { pattern: RegExp; message: (found: string) => string; hint: string }[] = [
  {
    pattern: /(?![\t\n\r])[\p{Control}\u2028\u2029\uFFFE\uFFFF]|(?<=^|\n)\uFEFF/u,
    message: (found) => `The file holds the invisible character ${codePointName(found)}.`,
    hint: 'Remove it, or write it as an escape such as "\\u001B" inside double quotes.',
  },
  {
    pattern: /\r(?!\n)/,
    message: () => 'A line ends in a carriage return alone.',
    hint: 'Save the file with LF or CRLF line ends.',
  },
  {
    pattern: CONFLICT_MARKER,
    message: () => 'The file holds a merge conflict marker.',
    hint: 'Resolve the conflict, and remove the marker lines.',
  },
  {
    pattern: /^%(?:YAML|TAG)\s/m,
    message: () => 'kustomize cannot read a %YAML or %TAG directive.',
    hint: 'Remove this line.',
  },
  {
    pattern: /(?<=\n)---(?![ \t]*(?:#|$))/m,
    message: () => 'Only a comment may follow "---" on its line.',
    hint: 'Put "---" on a line of its own.',
  },
];

/** Throws a `YamlProblem` for whatever can be refused before parsing. */
export function decodeYamlText(bytes: Uint8Array): YamlText {
  const source = decode(bytes);
  for (const { pattern, message, hint } of REFUSED) {
    const found = pattern.exec(source.text);
    if (found) throw source.problemAt(found.index, message(found[0]), hint);
  }
  return source;
}
