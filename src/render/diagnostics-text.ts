import { isDeepStrictEqual } from 'node:util';
import picocolors from 'picocolors';
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import type { Position } from '../diagnostics/position.js';
import type { PropPath } from '../diagnostics/rule.js';
import { excerptOf } from './excerpt.js';
import { findProp } from './find-prop.js';
import { shownPath } from './paths.js';
import { printable } from './printable.js';
import { readSource, type SourceFile } from './source-file.js';

export interface TextOptions {
  readonly cwd: string;
  readonly colour: boolean;
  /** @default reading the disk */
  readonly read?: (file: string) => SourceFile | undefined;
}

interface Context {
  readonly cwd: string;
  readonly colours: ReturnType<typeof picocolors.createColors>;
  readonly sourceOf: (file: string) => SourceFile | undefined;
}

interface Mark {
  readonly position: Position;
  readonly underline: (width: number) => string;
}

const LONGEST_PROSE = 4000;

/** Later lines are indented, so that a user's text cannot pass for the start of another diagnostic. */
function prose(text: string, indent: string): string {
  const kept = text.length > LONGEST_PROSE ? `${text.slice(0, LONGEST_PROSE)}…` : text;
  return kept.trimEnd().split(/\r?\n/).map(printable).join(`\n${indent}`);
}

function markLines({ position, underline }: Mark, gutter: string, { cwd, colours, sourceOf }: Context): string[] {
  const { file, line, column } = position;
  const place = `${gutter}${colours.blue('-->')} ${printable(shownPath(file, cwd))}`;
  const source = sourceOf(file);
  // Outside scripts, the very start stands for the whole file or folder.
  if (line === 1 && column === 1 && !source?.isScript) return [place];

  const heading = `${place}:${line}:${column}`;
  const written = source?.line(line);
  if (written === undefined) return [heading];
  const { text, indent, width } = excerptOf(written, column);
  return [
    heading,
    `${colours.blue(`${String(line).padStart(gutter.length)} |`)} ${text}`.trimEnd(),
    `${colours.blue(`${gutter} |`)} ${' '.repeat(indent)}${underline(width)}`,
  ];
}

function placeOf(call: Position, prop: PropPath = [], { sourceOf }: Context): Position {
  return findProp(sourceOf(call.file)?.tokens ?? [], call, prop);
}

function render(diagnostic: Diagnostic, context: Context): string {
  const { code, severity, message, hint, position, prop, other, otherProp } = diagnostic;
  const { bold, blue, cyan, red, yellow } = context.colours;
  const tint = severity === 'error' ? red : yellow;
  const marks: Mark[] = [];
  const first = position && placeOf(position, prop, context);
  const second = other && placeOf(other, otherProp, context);
  if (first) marks.push({ position: first, underline: (width) => tint('^'.repeat(width)) });
  // Declarations made in a loop share one place, which is not worth showing twice.
  if (second && ![first, position].some((shown) => isDeepStrictEqual(shown, second))) {
    marks.push({ position: second, underline: (width) => blue(`${'-'.repeat(width)} also involved`) });
  }

  const gutter = ' '.repeat(Math.max(2, ...marks.map((mark) => String(mark.position.line).length)));
  return [
    bold(`${tint(`${severity}[${code}]`)}: ${prose(message, '    ')}`),
    ...marks.flatMap((mark) => markLines(mark, gutter, context).slice(0, diagnostic.hidesSource ? 1 : undefined)),
    ...(hint ? [`${gutter} ${cyan('fix:')} ${prose(hint, `${gutter}      `)}`] : []),
  ].join('\n');
}

/** Each diagnostic is followed by an empty line. */
export function diagnosticsAsText(diagnostics: readonly Diagnostic[], options: TextOptions): string {
  const { cwd, colour, read = readSource } = options;
  const sources = new Map<string, SourceFile | undefined>();
  const sourceOf = (file: string): SourceFile | undefined => {
    if (!sources.has(file)) sources.set(file, read(file));
    return sources.get(file);
  };
  const context = { cwd, colours: picocolors.createColors(colour), sourceOf };
  return diagnostics.map((diagnostic) => `${render(diagnostic, context)}\n\n`).join('');
}
