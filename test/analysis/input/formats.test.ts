import { getHeapStatistics } from 'node:v8';
import { describe, expect, test } from '@jest/globals';
import { ParseCache } from '../../../src/analysis/input/snapshot.js';
import { noticesOf, objectsOf, pod, read } from './support.js';

const metadata = { name: 'web', labels: { app: 'web' }, annotations: { by: 'Zoë’s a/b' } };
const BODY = { apiVersion: 'v1', kind: 'Pod', metadata, spec: { ports: [80, 443] } };
const TEXT = pod('web', '  labels:\n    app: web\n  annotations:\n    by: Zoë’s a/b\nspec:\n  ports: [80, 443]\n');

const bodiesOf = (content: string | Uint8Array) =>
  read({ 'a.yml': content }).clusters[0].manifests.map(({ body }) => body);

describe('a file as people save it', () => {
  test.each<[string, string | Uint8Array]>([
    ['BOM', Buffer.from(`\uFEFF${TEXT}`)],
    ['BOM in mid-file', Buffer.from(`\uFEFF# one\n\uFEFF---\n\uFEFF${TEXT}`)],
    ['CRLF', TEXT.replaceAll('\n', '\r\n')],
    ['CR', TEXT.replaceAll('\n', '\r')],
    ['UTF-16 LE', Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
    ['UTF-16 LE without BOM', Buffer.from(TEXT, 'utf16le')],
    ['UTF-16 BE', Buffer.from(`\uFEFF${TEXT}`, 'utf16le').swap16()],
    ['UTF-16 BE without BOM', Buffer.from(TEXT, 'utf16le').swap16()],
    ['Windows-1252', Buffer.from(TEXT.replace('’', '\x92'), 'latin1')],
    ['Windows-1252 in a comment', Buffer.concat([Buffer.from('# caf\xE9 \x96\n', 'latin1'), Buffer.from(TEXT)])],
    ['empty documents', `---\n---\n# none\n--- # here\n${TEXT}---\n\n---`],
    ['end markers', `a: b\n...\n${TEXT}...\n`],
    ['directives', `%YAML 1.1\n---\na: b\n...\n%YAML 1.2\n---\n${TEXT}`],
    ['merge keys', TEXT.replace('app: web', '<<: [&a {app: web}, {app: other}]\n    <<: *a')],
    ['an own key before a merge', TEXT.replace('app: web', 'app: web\n    <<: {app: other}')],
    ['an alias', TEXT.replace('name: web', 'name: &n web').replace('app: web', 'app: *n')],
    ['tags', TEXT.replace('app: web', 'app: !custom web').replace('80', '!!int "80"')],
    ['a list closed under its key', TEXT.replace('[80, 443]', '[\n  80,\n  443\n  ]')],
    ['JSON with tabs', JSON.stringify(BODY, null, '\t')],
    ['JSON with escaped slashes', JSON.stringify(BODY).replace('/', '\\/')],
    ['a JSON array', JSON.stringify([BODY])],
    ['a JSON stream', `{"a": "}\\""}${JSON.stringify(BODY, null, 2)}\n{}`],
    ['nested lists', JSON.stringify({ kind: 'List', items: [{ kind: 'List', items: [BODY, null] }] })],
    ['a typed list', JSON.stringify({ apiVersion: 'v1', kind: 'PodList', items: [{ metadata, spec: BODY.spec }] })],
  ])('%s', (_, content) => {
    expect(noticesOf(read({ 'a.yml': content }))).toEqual([]);
    expect(bodiesOf(content)).toEqual([BODY]);
  });
});

test('a label reads as it was written', () => {
  const labels = '  labels: {a: 1.10, b: yes, c: 007, d: 1e3, e: True, f: 2, 3: 2024-01-01, g: 12345678901234567890}\n';
  const [body] = bodiesOf(
    pod('1.0', `${labels}spec: {hostNetwork: yes, paused: False, port: 80, none: ~, text: "80"}`),
  );
  expect(body.metadata).toEqual({
    name: '1.0',
    labels: { a: '1.10', b: 'yes', c: '007', d: '1e3', e: 'True', f: 2, 3: '2024-01-01', g: '12345678901234567890' },
  });
  expect(body.spec).toEqual({ hostNetwork: true, paused: false, port: 80, none: null, text: '80' });
});

test('__proto__ is a key like any other', () => {
  const [body] = bodiesOf(pod('a', '__proto__: {spec: 1}\nstatus:\n  <<: {__proto__: {phase: 2}}\n  constructor: 3\n'));
  expect(body.spec).toBeUndefined();
  expect(JSON.stringify(body.status)).toBe('{"constructor":3,"__proto__":{"phase":2}}');
});

describe('a position', () => {
  const placeOf = (text: string, ...field: (string | number)[]) => {
    const { line, column } = read({ 'a.yaml': text }).clusters[0].manifests.at(-1)!.positionOf(field);
    return `${line}:${column}`;
  };

  test('is that of the key or the item, or of the nearest above it', () => {
    const text = `${pod('first')}---\n# web\n${TEXT}`.replaceAll('\n', '\r\n');
    expect(placeOf(text)).toBe('7:1');
    expect(placeOf(text, 'metadata', 'labels', 'app')).toBe('12:5');
    expect(placeOf(text, 'spec', 'ports', 1)).toBe('16:15');
    expect(placeOf(text, 'spec', 'ports', 7, 'x')).toBe('16:3');
    expect(read({ 'a.yaml': text }).clusters[0].manifests[0].positionOf().file).toBe('/repo/k8s/a.yaml');
  });

  test('follows lists, aliases, merges, repaired brackets and streams', () => {
    const list = `kind: List\nbase: &b\n  name: a\nitems:\n- {}\n- apiVersion: v1\n  kind: Pod\n  metadata:\n    <<: *b\n`;
    expect(placeOf(list, 'kind')).toBe('7:3');
    expect(placeOf(list, 'metadata', 'name')).toBe('3:3');
    expect(placeOf(pod('a', 'spec:\n  ports: [\n  80]\n'), 'spec', 'ports', 0)).toBe('7:3');
    expect(placeOf(`{"a":1}\n{} ${JSON.stringify(BODY)}`, 'apiVersion')).toBe('2:5');
  });
});

test('the same text gives the same bodies, however it is encoded', () => {
  const cache = new ParseCache();
  const [base, head] = [read({ 'a.yaml': TEXT }, { cache }), read({ 'b.yaml': Buffer.from(TEXT) }, { cache })];
  expect(head.clusters[0].manifests[0].body).toBe(base.clusters[0].manifests[0].body);
  expect(head.clusters[0].manifests[0].path).toBe('b.yaml');
});

describe('a file that cannot be read', () => {
  const bomb = [...'bcdefghijk'].map((name, index) => `${name}: &${name} [${`*${'abcdefghij'[index]},`.repeat(9)}]\n`);

  test.each<[string, string, RegExp]>([
    ['a duplicate key', `${pod('a')}---\n${pod('b', '  name: hunter2\n')}`, /^10: This is a duplicate key/],
    ['a duplicate key in JSON', '{"kind": "Pod",\n"kind": "hunter2"}', /^2: This is a duplicate key/],
    ['a conflict', 'a: 1\n<<<<<<< HEAD\nb: hunter2\n=======\n>>>>>>> x\n', /^2: This is a merge conflict marker/],
    ['bad syntax', pod('a', '   b: hunter2\n'), /^5: This is not valid YAML/],
    ['a no-break space', pod('a', '\xA0\xA0namespace: hunter2\n'), /^5: This is a no-break space/],
    ['a code fence', `\`\`\`yaml\n${pod('a')}\`\`\`\n`, /^1: This is a Markdown code fence/],
    ['an unknown alias', pod('*hunter2'), /^4: This alias has no finished anchor/],
    ['an endless alias', pod('a', 'spec: &a [*a]'), /^5: This alias has no finished anchor/],
    ['a template action', `# chart\n{{- if .Values.on }}\n${pod('a')}{{- end }}\n`, /^2: This is a template/],
    ['a template value', pod('{{ .Values.name }}'), /^4: This is a template/],
    ['a quoted template value', pod('"{{ name }}"'), /^4: This is a template/],
    ['a template in a label', pod('a', '  labels:\n    app: web-{{ env }}\n'), /^6: This is a template/],
    ['a bare include', '{{ include "common.all" . }}\n', /^1: This is a template/],
    ['an alias bomb', `a: &a [x]\n${bomb.join('')}`, /^\d+: The aliases of this file expand beyond the limit/],
    ['deep nesting', '['.repeat(5000) + ']'.repeat(5000), /^1: This is nested deeper than the limit of 100/],
  ])('%s is named, and the rest is read', (_, text, expected) => {
    const snapshot = read({ 'bad.yaml': text, 'good.yaml': pod('good') });
    const [{ rule, message, hint, position }, ...others] = snapshot.notices;
    expect(rule).toMatchObject({ code: 'unreadable-manifest', severity: 'error', hidesSource: true });
    expect(message.replace('k8s/bad.yaml:', '')).toMatch(expected);
    expect(message).toContain(`:${position().line}: `);
    expect(message + hint).not.toContain('hunter2');
    expect(hint).toContain('--exclude');
    expect([others, objectsOf(snapshot)]).toEqual([[], ['Pod default/good']]);
  });

  test('is passed over if it is no manifest', () => {
    const snapshot = read({
      'tsconfig.json': '{\n  // strict\n  "a": 1, /* b */\n}',
      'mkdocs.yml': 'a: !!python/name:x\nb: 1\nb: 2\n',
      'play.yml': '- hosts: {{ group }}\n',
      'binary.json': Buffer.from([0, 5, 22, 7, 0, 0, 255]),
      'Chart.yaml': 'apiVersion: v2\nname: web\n',
      'empty.yaml': '',
    });
    expect([noticesOf(snapshot), objectsOf(snapshot)]).toEqual([[], []]);
  });
});

test('braces are text in a ConfigMap or an argument, but not in the templates of a chart', () => {
  const config =
    'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: "{{ .Values.x }}"\n  b: |\n    {{ $v }}\n';
  const job = pod('b', '  annotations: {a: "{{ .Values.y }}"}\nspec:\n  args: ["{{ .Values.z }}"]\n');
  expect(objectsOf(read({ 'templates/a.yaml': config, 'b.yaml': job }))).toEqual([
    'Pod default/b',
    'ConfigMap default/a',
  ]);

  const chart = read({ 'c/Chart.yaml': 'name: c', 'c/templates/x/a.yaml': config, 'c/templates/b.yaml': pod('b') });
  expect(objectsOf(chart)).toEqual(['Pod default/b']);
  expect(chart.notices).toMatchObject([
    {
      message: expect.stringContaining('k8s/c/templates/x/a.yaml:5: This is a template'),
      hint: expect.stringContaining('helm template CHART | sitewright flows -'),
    },
  ]);
});

test('braces are text anywhere in an object that a server has stored', () => {
  const spec = 'spec:\n  containers: [{env: [{name: A, value: "{{ .Values.a }}"}]}]\n';
  expect(objectsOf(read({ 'a.yaml': pod('a', `  resourceVersion: "7"\n${spec}`) }))).toEqual(['Pod default/a']);
  expect(objectsOf(read({ 'a.yaml': pod('a', spec) }))).toEqual([]);
});

test('a document that cannot fit in memory is refused before it is parsed', () => {
  const { notices } = read({ 'a.yaml': 'a:\n'.repeat(getHeapStatistics().heap_size_limit / 400) });
  expect(notices).toMatchObject([{ hint: expect.stringContaining('--max-old-space-size=') }]);
});
