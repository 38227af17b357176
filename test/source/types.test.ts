import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';
import ts from 'typescript';

const pathTo = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));
const EXAMPLE = pathTo('../support/example-fleet.ts');
const SNIPPETS = pathTo('./snippets.ts');

const PRELUDE = `import { allow, app, cluster, namespace, text, world } from 'sitewright';
const lab = cluster({ name: 'lab', kubernetes: '1.34.3' });
const shop = namespace({ name: 'shop', clusters: [lab] });
const base = { name: 'web', namespace: shop, image: 'web:1' };
const db = app({ ...base, ports: { sql: 5432, metrics: { port: 80, targetPort: 9187 } } });`.split('\n');

/** One line each, with the wrong text, the right text, and what the error must mention. */
const CASES: [line: string, wrong: string, right: string, mentions?: string][] = [
  [`db.port('slq')`, 'slq', 'sql'],
  [`db.port('sql', 'metric')`, 'metric', 'metrics'],
  [`db.address('slq')`, 'slq', 'sql'],
  [`db.in(lab).port('slq')`, 'slq', 'sql'],
  [`app(base).port('sql')`, 'app(base)', 'db', 'never'],
  [`app({ ...base, ports: { http: 80 }, probes: { readiness: { tcp: 'htpp' } } })`, 'htpp', 'http'],
  [`app({ ...base, replica: 2 })`, 'replica', 'replicas'],
  [`app({ ...base, namespace: lab })`, 'lab', 'shop', 'Cluster'],
  [`app({ ...base, env: { DB: db.port('sql') } })`, `db.port('sql')`, "text`//${db.address('sql')}`", 'Peer'],
  [`allow({ from: shop, to: db.address('sql') })`, 'address', 'port', 'Address'],
  [`allow({ from: shop, to: world('443') })`, `'443'`, '443', '"443"'],
];

const lines = [
  ...PRELUDE,
  ...CASES.flatMap(([line, wrong, right]) => [`${line};`, `${line.replace(wrong, () => right)};`]),
];

const { config } = ts.readConfigFile(pathTo('../../tsconfig.json'), ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, pathTo('../../'));
const host = ts.createCompilerHost(options);
host.readFile = (path) => (path === SNIPPETS ? lines.join('\n') : ts.sys.readFile(path));
const program = ts.createProgram([EXAMPLE, SNIPPETS], options, host);

function errorsIn(path: string): { line: number; message: string }[] {
  const file = program.getSourceFile(path)!;
  return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map((error) => ({
    line: file.getLineAndCharacterOfPosition(error.start!).line,
    message: ts.flattenDiagnosticMessageText(error.messageText, '\n'),
  }));
}

test('TypeScript accepts the example', () => {
  expect(errorsIn(EXAMPLE)).toEqual([]);
});

test('TypeScript refuses a wrong port name, prop or handle, and accepts the right one', () => {
  expect(errorsIn(SNIPPETS)).toEqual(
    CASES.map(([, wrong, , mentions = wrong], index) => ({
      line: PRELUDE.length + 2 * index,
      message: expect.stringContaining(mentions),
    })),
  );
});
