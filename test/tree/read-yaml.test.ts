import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { textLostInKustomize } from '../../src/tree/lost-text.js';
import { readYamlDocuments } from '../../src/tree/read-yaml.js';
import { toYaml } from '../../src/tree/yaml.js';

function documentsOf(file: string | Buffer) {
  const result = readYamlDocuments(Buffer.from(file));
  if ('problem' in result) throw new Error(`Line ${result.problem.line}: ${result.problem.message}`);
  return result.documents;
}

function problemOf(file: string | Buffer) {
  const result = readYamlDocuments(Buffer.from(file));
  return 'problem' in result ? result.problem : undefined;
}

describe('files as people save them', () => {
  const file = '# Licence\n---\na: 1\n---\n# Nothing here\n--- # Next\n\nb: |\n  x\n  y\n---\n';

  test.each([
    ['LF', file],
    ['CRLF', file.replaceAll('\n', '\r\n')],
    ['a BOM', `\uFEFF${file}`],
    ['no final line feed', file.trimEnd()],
  ])('with %s, each document has its line', (_, saved) => {
    expect(documentsOf(saved)).toEqual([
      { value: { a: 1 }, line: 3 },
      { value: { b: 'x\ny\n' }, line: 8 },
    ]);
  });

  test.each(['', '\n', '\uFEFF', '# Only a comment', '---\n---\n', 'null\n---\n{}\n'])('%j holds nothing', (saved) => {
    expect(documentsOf(saved)).toEqual([]);
  });

  test.each([
    ['little-endian', Buffer.from('\uFEFFa: 1\n', 'utf16le')],
    ['big-endian', Buffer.from('\uFEFFa: 1\n', 'utf16le').swap16()],
    ['without a mark', Buffer.from('a: 1\n', 'utf16le')],
  ])('UTF-16, %s, is named', (_, saved) => {
    expect(problemOf(saved)).toMatchObject({ line: 1, message: expect.stringContaining('UTF-16') });
  });

  test('Latin-1 is shown at its first bad byte', () => {
    expect(problemOf(Buffer.from('a: 1\nb: café\n', 'latin1'))).toMatchObject({ line: 2, column: 7 });
  });
});

describe('values', () => {
  test.each([
    ['an alias', 'x: &x [1]\ny: *x', { x: [1], y: [1] }],
    ['a merge, under own keys', 'x: &x {a: 1, b: 1}\ny:\n  a: 2\n  <<: *x', { x: { a: 1, b: 1 }, y: { a: 2, b: 1 } }],
    ['merges, earliest first', 'y:\n  <<: [{a: 1}, {a: 2, b: 2}]', { y: { a: 1, b: 2 } }],
    [
      'numbers as Go does',
      'x: [0644, 0o17, 0x1F, 1_000, 1e3, 1:30, 1.2.3]',
      { x: [420, 15, 31, 1000, 1000, '1:30', '1.2.3'] },
    ],
    ['words', 'x: [yes, on, True, ~, "true"]', { x: ['yes', 'on', true, null, 'true'] }],
    ['standard tags', 'x: [!!str 1, !!int "2", !!binary aGk=]', { x: ['1', 2, 'hi'] }],
    ['JSON indented with tabs', '{\n\t"x": [\n\t\t1\n\t]\n}\n', { x: [1] }],
    ['a list closed under its key', 'x:\n  y: [\n  1,\n  ]\n', { x: { y: [1] } }],
    ['braces that are text', 'x: "{{ $labels.pod }}"\ny: ${VAR}', { x: '{{ $labels.pod }}', y: '${VAR}' }],
    ['a block with a space before its tab', 'x: |2\n   \ta\n', { x: ' \ta\n' }],
    ['markers inside a block', 'x: |\n  ---\n  =======\n', { x: '---\n=======\n' }],
  ])('reads %s', (_, file, value) => expect(documentsOf(file)).toEqual([{ value, line: 1 }]));

  test('__proto__ is an ordinary key', () => {
    expect(JSON.stringify(documentsOf('__proto__: {a: 1}')[0].value)).toBe('{"__proto__":{"a":1}}');
  });
});

describe('problems', () => {
  test.each([
    ['a repeated key', 'a: 1\nb: 2\na: 3', 3, 1, 'already set on line 1'],
    ['a repeated key in a later document', 'a: 1\r\n---\r\nb:\r\n  c: 1\r\n  c: 2', 5, 3, 'already set on line 4'],
    ['a repeated key in a loose list', 'a: [\n{b: 1, b: 2}\n]', 2, 8, 'already set on line 2'],
    ['a Helm value', 'a: 1\nname: {{ .Values.name }}', 2, 7, 'template'],
    ['a Helm condition', '{{- if .Values.on }}\na: 1\n{{- end }}', 1, 1, 'template'],
    ['a Helm include', 'labels:\n  {{- include "x" . | nindent 2 }}\na: 1', 2, 3, 'template'],
    ['a conflict', 'a: 1\r\n<<<<<<< HEAD\r\nb: 1\r\n=======\r\nb: 2\r\n>>>>>>> main', 2, 1, 'conflict marker'],
    ['a BOM left by joining files', 'a: 1\n---\n\uFEFFb: 1', 3, 1, 'U+FEFF'],
    ['pasted colour codes', 'a: \x1B[0m', 1, 4, 'U+001B'],
    ['old Mac line ends', 'a: 1\rb: 2', 1, 5, 'carriage return'],
    ['a directive', '%YAML 1.2\n---\na: 1', 1, 1, 'directive'],
    ['content after "---"', 'a: 1\n--- {b: 1}', 2, 1, 'Only a comment'],
    ['content after "..."', 'a: 1\n...\nb: 1', 3, 1, 'ignores what follows'],
    ['a tab as indentation', 'a:\n\tb: 1', 2, 1, 'tab'],
    ['a tab after a dash', 'a:\n-\tb', 2, 2, 'tab'],
    ['a tab after a bare value in brackets', 'a: [\n  1\n\t]', 3, 1, 'tab'],
    ['a block that starts with a tab', 'a: |2\n  \tb\n', 2, 3, 'starts with a tab'],
    ['an unclosed quote', 'a: "x\nb: 1\nc: 2\n', 2, 1, 'not valid YAML'],
    ['an escaped slash', 'a: "x\\/y"', 1, 6, 'escape'],
    ['a number as a key', 'a:\n  8080: x', 2, 3, 'not a string'],
    ['a foreign tag', 'a: !Ref x', 1, 4, 'tag'],
    ['infinity', 'a: .inf', 1, 4, 'infinity'],
    ['text that kustomize loses', 'a: 1\nb: "\\x85"', 2, 5, 'U+0085'],
    ['an anchor of another document', 'a: &x 1\n---\nb: *x', 3, 4, 'no anchor'],
    ['an alias in its own anchor', 'a: &x\n  b: *x', 2, 6, 'never ends'],
    ['a merge of a string', 'a:\n  <<: x', 2, 7, 'only maps'],
  ])('finds %s', (_, file, line, column, words) => {
    expect(problemOf(file)).toEqual({
      line,
      column,
      message: expect.stringContaining(words),
      hint: expect.any(String),
    });
  });

  test('refuses an alias bomb, and reads a modest use of aliases', () => {
    const nested = (levels: number) =>
      Array.from({ length: levels }, (_, n) => `a${n}: &a${n} [${Array(9).fill(n ? `*a${n - 1}` : 'x')}]`).join('\n');
    expect(problemOf(nested(30))).toMatchObject({ line: 7, message: expect.stringContaining('expand') });
    expect(problemOf(nested(4))).toBeUndefined();
  });

  test('refuses endless nesting without exhausting the stack', () => {
    expect(problemOf(`a: ${'['.repeat(50_000)}`)?.message).toContain('nesting');
  });

  test.each(['a: !hunter2 x', 'a: !hunter2!x y', 'a: *hunter2', 'a: "hunter2\\q"', 'a: hunter2: x', 'a: &hunter2! x'])(
    'does not repeat the possible password in %j',
    (file) => {
      expect(problemOf(file)).toBeDefined();
      expect(JSON.stringify(problemOf(file))).not.toContain('hunter2');
    },
  );
});

describe('properties', () => {
  const pieces = [...'a1 \n\n\t:-[]{},"\'|>#?!\\.é', ': ', '- ', '\r\n', '---', '...', '&x ', '*x', '<<', '{{', '  '];
  const text = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 16 });

  test('any text gives documents, or a problem inside the file', () => {
    const isPlaced = (file: string) => {
      const { line = 1, column = 1 } = problemOf(file) ?? {};
      return column >= 1 && column <= file.split('\n')[line - 1].length + 1;
    };
    fc.assert(fc.property(text, isPlaced), { seed: 3, numRuns: 1500 });
  });

  test('what toYaml writes is read back, unless kustomize would lose it', () => {
    const record = fc.dictionary(text, fc.oneof(text, fc.array(text, { maxLength: 2 })), { minKeys: 1, maxKeys: 3 });
    const survives = (value: object) => {
      if (textLostInKustomize(value).length > 0) expect(problemOf(toYaml([value]))).toBeDefined();
      else expect(documentsOf(toYaml([value]))).toEqual([{ value, line: 1 }]);
    };
    fc.assert(fc.property(record, survives), { seed: 4, numRuns: 400 });
  });
});
