import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { CORE_SCHEMA, YAML11_SCHEMA, loadAll } from 'js-yaml';
import { textLostInKustomize } from '../../src/tree/lost-text.js';
import { toYaml } from '../../src/tree/yaml.js';

describe('layout', () => {
  test('joins documents, with no marker before the first', () => {
    expect(toYaml([{ a: 1 }, { b: 2 }])).toBe('a: 1\n---\nb: 2\n');
    expect(toYaml([])).toBe('');
  });

  test('puts identity first and sorts the rest by code unit', () => {
    const spec = { kind: 'x', 9: 1, 10: 1, Z: 1, namespace: 'ns', apiVersion: 'x', name: 'web' };
    expect(toYaml([{ spec, data: 1, metadata: {}, kind: 'K', apiVersion: 'v1' }]).match(/\w+(?="?:)/g)).toEqual([
      ...['apiVersion', 'kind', 'metadata', 'data', 'spec'],
      ...['name', 'namespace', '10', '9', 'Z', 'apiVersion', 'kind'],
    ]);
  });

  test('leaves out undefined, and keeps null and empty collections', () => {
    expect(toYaml([{ a: undefined, b: null, c: [], d: {}, e: { f: undefined }, g: -0 }])).toBe(
      'b: null\nc: []\nd: {}\ne: {}\ng: 0\n',
    );
  });

  test('repeats a shared object and never folds a line', () => {
    const shared = { text: 'word '.repeat(50).trim() };
    expect(toYaml([{ a: shared, b: shared }])).toBe(`a:\n  text: ${shared.text}\nb:\n  text: ${shared.text}\n`);
  });

  test('keeps blank lines at the end of a block, before the next document', () => {
    expect(toYaml([{ a: 'x\n\n' }, { b: 1 }])).toBe('a: |+\n  x\n\n---\nb: 1\n');
  });

  test('writes __proto__ like any other key', () => {
    expect(toYaml([JSON.parse('{"__proto__":{"a":1}}')])).toBe('__proto__:\n  a: 1\n');
  });

  test.each([NaN, Infinity, new Date(0), new Map(), 1n])('refuses %p, which JSON lacks', (value) => {
    expect(() => toYaml([{ value }])).toThrow('only JSON values');
  });
});

describe('strings', () => {
  test.each([
    ...['on', 'y', 'N', 'null', '~', '', '=', '<<', '1:30', '2001-01-01', '2001-1-1', '2001-1-1 1:2:3', '.inf'],
    ...['0o17', '0O17', '017', '089', '0X1F', '0B11', '0b-1', '0o-7', '1_e3', '0_x1', '1e3', '.5', '1.', '+1'],
  ])('quotes %p as a key and as a value', (text) => {
    expect(toYaml([{ [text]: text }])).toBe(`"${text}": "${text}"\n`);
  });

  test('quotes a key that starts like a document marker', () => expect(toYaml([{ '---a': 1 }])).toBe('"---a": 1\n'));

  test.each(['100m', '128Mi', '10m', '25%', '1.19.6', '10.1.0.0/16', '192.0.2.1:6443', '--port=80', '${VAR}', 'été'])(
    'leaves %p bare',
    (text) => expect(toYaml([{ a: text }])).toBe(`a: ${text}\n`),
  );

  test.each([
    ['a script', 'a\nb\n', '|\n  a\n  b'],
    ['a Makefile', 'a:\n\tb', '|-\n  a:\n  \tb'],
    ['a document marker', 'a\n---\nb\n', '|\n  a\n  ---\n  b'],
    ['a leading tab', '\n\ta\n', '"\\n\\ta\\n"'],
    ['CRLF', 'a\r\nb', '"a\\r\\nb"'],
    ['line breaks of YAML 1.1', 'a\n\x85\u2028', '"a\\n\\N\\L"'],
  ])('writes %s', (_, text, written) => expect(toYaml([{ a: text }])).toBe(`a: ${written}\n`));
});

describe('properties', () => {
  const pieces = [...'01789_.eExob+-: \n\n\t\r#"\'\\|>~=y\x85\u2028\uFEFF😀', '---', '...', '<<', 'on', '__proto__'];
  const text = fc.oneof(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 8 }), fc.string({ unit: 'binary' }));
  const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((each) => each + 0);
  const { record } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, text, text, number, fc.boolean(), fc.constant(null), tie('list'), tie('record')),
    list: fc.array(tie('value'), { maxLength: 3 }),
    record: fc.dictionary(text, tie('value'), { maxKeys: 4 }),
  }));
  const documents = fc.array(record, { maxLength: 3 });

  test.each([
    ['YAML 1.1', YAML11_SCHEMA],
    ['YAML 1.2', CORE_SCHEMA],
  ])('values survive a %s reader', (_, schema) => {
    const survives = (values) => expect(loadAll(toYaml(values), { schema })).toEqual(values);
    fc.assert(fc.property(documents, survives), { seed: 1, numRuns: 2000 });
  });

  test('a block or a long key survives at any depth, in lists and records', () => {
    const lines = fc.string({
      unit: fc.constantFrom(' ', '\n', '\t', 'a', '- ', '#', '---', 'k'.repeat(512)),
      maxLength: 6,
    });
    const survives = (key: string, value: string) => {
      const values = [{ [key]: value }, { a: [[value, { [key]: [value] }], { [key]: { [key]: value }, z: 1 }] }];
      expect(loadAll(toYaml(values), { schema: YAML11_SCHEMA })).toEqual(values);
    };
    fc.assert(fc.property(lines, lines, survives), { seed: 3, numRuns: 2000 });
  });

  test('names that are written without asking js-yaml are read back as text', () => {
    const unit = fc.constantFrom(...'aeE019_./@:-', 'true', 'false', 'null', 'NULL', 'yes', 'off', 'inf', 'nan');
    const survives = (name: string) =>
      expect(loadAll(toYaml([{ name }]), { schema: YAML11_SCHEMA })).toEqual([{ name }]);
    fc.assert(fc.property(fc.string({ unit, maxLength: 8 }), survives), { seed: 4, numRuns: 3000 });
  });

  test('the order of keys does not show', () => {
    const reverse = (_, value) =>
      value && typeof value === 'object' && !Array.isArray(value)
        ? Object.fromEntries(Object.entries(value).reverse())
        : value;
    const isSame = (values) => toYaml(JSON.parse(JSON.stringify(values), reverse)) === toYaml(values);
    fc.assert(fc.property(documents, isSame), { seed: 2, numRuns: 300 });
  });
});

describe('text lost in kustomize', () => {
  const annotated = (a) => ({ metadata: { annotations: { a } } });

  test.each([
    ['U+0085', { a: ['x\x85'] }, ['a', 0], { a: ['x\xA0'] }],
    ['U+007F', { '\x7F': 1 }, ['\x7F'], { '\x1B': 1 }],
    ['U+D83D', { a: '\uD83D' }, ['a'], { a: '😀' }],
    ['U+2028', { a: 'x\n\u2028' }, ['a'], { a: 'x\u2028\n' }],
    ['"<<"', { a: { '<<': 1 } }, ['a', '<<'], { a: '<<' }],
    ['too long', { ['k'.repeat(1023)]: 1 }, ['k'.repeat(1023)], { ['k'.repeat(1022)]: 1 }],
    ['a tab', annotated('\tx\ny'), ['metadata', 'annotations', 'a'], { ...annotated('x\n\ty'), data: '\tx\ny' }],
  ])('finds %s', (problem, lost, path, kept) => {
    expect(textLostInKustomize(lost)).toEqual([{ path, problem: expect.stringContaining(problem) }]);
    expect(textLostInKustomize(kept)).toEqual([]);
  });
});
