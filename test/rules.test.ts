import fs from 'node:fs';
import { basename, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from '@jest/globals';
import ts from 'typescript';
import { ruleReference } from '../scripts/rule-reference.js';
import { rules } from '../src/catalogue.js';
import type { Position } from '../src/diagnostics/position.js';
import type { SourceExample } from '../src/diagnostics/rule.js';
import { compileSnippet, edited, printedFor, SOURCE_FILE } from './rules/support/snippet.js';

const ROOT = fileURLToPath(new URL('../', import.meta.url));
const codes = rules.map(({ code }) => code);
const shown = rules.flatMap((rule) => ('source' in rule.example ? [{ ...rule, example: rule.example }] : []));

function textsIn(folder: string, suffix: string): string[] {
  return fs
    .readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith(suffix))
    .map((path) => fs.readFileSync(join(ROOT, folder, path), 'utf8'));
}

/** Adds a waiver to the innermost declaration around `position`, or to the one that names the file which it is in. */
function withWaiver(example: SourceExample, code: string, { file: path, line, column }: Position): SourceExample {
  const { source } = example;
  const file = ts.createSourceFile(SOURCE_FILE, source, ts.ScriptTarget.Latest, true);
  const name = basename(path);
  const offset = name === SOURCE_FILE ? file.getPositionOfLineAndCharacter(line - 1, column - 1) : source.indexOf(name);
  let declared: ts.ObjectLiteralExpression | undefined;
  const visit = (node: ts.Node): void => {
    if (offset < node.getStart() || offset >= node.getEnd()) return;
    const [props] = ts.isCallExpression(node) ? node.arguments : [];
    if (props && ts.isObjectLiteralExpression(props)) declared = props;
    node.forEachChild(visit);
  };
  file.forEachChild(visit);
  // A second `waive` would lose to the one that the example already has.
  const waivers = declared!.properties.filter(ts.isPropertyAssignment).find((each) => each.name.getText() === 'waive');
  const brace = (waivers?.initializer ?? declared!).getStart() + 1;
  const added = waivers ? `'${code}': 'Known'` : `waive: { '${code}': 'Known' }`;
  return { ...example, source: `${source.slice(0, brace)} ${added},${source.slice(brace)}` };
}

describe.each(shown)('$code', ({ code, severity, waivable, example }) => {
  const texts: Record<string, string> = { ...example.files, [SOURCE_FILE]: example.source };

  test('is all that its example breaks', () => {
    const { folder, diagnostics } = compileSnippet(example);
    expect([...new Set(diagnostics.map((each) => `${each.severity}[${each.code}]`))]).toEqual([`${severity}[${code}]`]);
    for (const { position, message, hint } of diagnostics) {
      const line = texts[relative(folder, position!.file)]?.split('\n')[position!.line - 1];
      expect(line?.[position!.column - 1]).toMatch(/\S/);
      expect(hint).toMatch(/\w.*[.?]$/);
      expect(`${message} ${hint}`).not.toMatch(/undefined|\[object|NaN/);
    }
  });

  test('passes after the fix', () => {
    const [wrong, right] = example.fix;
    expect(Object.values(texts).join('\0').split(wrong)).toHaveLength(2);
    expect(printedFor(edited(example, (text) => text.replace(wrong, () => right)))).toBe('');
  });

  if (!waivable) return;
  test('is silenced by a waiver where it points', () => {
    const [{ position }] = compileSnippet(example).diagnostics;
    expect(printedFor(withWaiver(example, code, position!))).toBe('');
  });
});

describe('the catalogue', () => {
  test('has unique codes in kebab case', () => {
    expect(codes).toEqual([...new Set(codes)]);
    expect(codes.filter((code) => !/^[a-z][a-z0-9]*(-[a-z0-9]+)*$/.test(code))).toEqual([]);
  });

  test('holds every rule of src/', () => {
    const defined = textsIn('src', '.ts').flatMap((text) => [...text.matchAll(/\bcode: '([^']+)',\s+severity:/g)]);
    expect(codes.toSorted()).toEqual(defined.map(([, code]) => code).sort());
  });

  test('has a test that names each rule whose example is only described', () => {
    const lines = textsIn('test', '.test.ts').flatMap((text) => text.split('\n'));
    const namedIn = (line: string) => line.match(/(?<=['[])[a-z0-9-]+/g)?.filter((word) => codes.includes(word)) ?? [];
    // A line with several codes is a list of rules, not a test of one.
    const tested = new Set(lines.map(namedIn).flatMap((named) => (named.length === 1 ? named : [])));
    const described = rules.filter(({ example }) => !('source' in example)).map(({ code }) => code);
    expect(described.filter((code) => !tested.has(code))).toEqual([]);
  });

  test('is what docs/rules.md shows; "npm run docs" renews it', () => {
    expect(fs.readFileSync(join(ROOT, 'docs/rules.md'), 'utf8')).toBe(ruleReference());
  });
});
