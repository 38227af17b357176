import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { projectWith, ROOT } from '../cli/project.js';

function snippetsOf(page: string): string[] {
  const text = fs.readFileSync(join(ROOT, 'docs', page), 'utf8');
  return [...text.matchAll(/```ts\n(.*?)```/gs)].map(([, snippet]) => snippet);
}

/** One fleet, which includes all that the snippets declare. */
function sourceOf(...snippets: string[]): string {
  const body = snippets.join('\n').replace(/^export default .*$/m, '');
  const names = [...body.matchAll(/^const (\w+) = \w+\(/gm)].map(([, name]) => name);
  return `${body}\nexport default fleet({ name: 'demo', include: [${names.join(', ')}] });\n`;
}

const snippets = snippetsOf('environments.md');
const project = projectWith(sourceOf(...snippets));
const synth = project.json('synth');

test('the first snippet is a whole fleet', () => {
  expect(projectWith(snippets[0]).json('check')).toMatchObject({ status: 0, diagnostics: [] });
});

test('the snippets compile together without a diagnostic, to the namespaces that the page names', () => {
  expect(synth).toMatchObject({ status: 0, diagnostics: [] });
  expect(project.list('dist/lab/namespaces').filter((name) => !/-(dev|staging)$/.test(name))).toEqual([
    'desk-feature-chat',
    'desk-fix-typo',
    'help-fix-typo',
  ]);
  expect(project.list('dist/legacy/namespaces')).toEqual(['cart-prod']);
});

test('the call between domains has the addresses of its table', () => {
  expect(project.read('dist/lab/namespaces/cart-dev/checkout.app.yaml')).toContain(
    'ledger.books-dev.svc.cluster.local:50051',
  );
  expect(project.read('dist/west/namespaces/cart-prod/checkout.app.yaml')).toContain('198.51.100.9:50051');
  expect(project.read('dist/west/namespaces/cart-prod/checkout.policy.yaml')).toContain('198.51.100.9/32');
  expect(project.read('dist/vault/namespaces/books-prod/ledger.policy.yaml').match(/(?<=cidr: ).*/g)).toEqual([
    '172.16.1.0/24',
    '203.0.113.0/28',
  ]);
});

test("the ownership page's namespace compiles, to the rules of CODEOWNERS that it shows", () => {
  const [owned, counts] = snippetsOf('ownership.md');
  const prelude = `import { cluster, domain, environment, fleet, namespace, owner } from 'sitewright';
const paris = cluster({ name: 'paris', kubernetes: '1.34.3', owner: owner({ name: 'platform', reviewers: '@acme/platform' }) });
const lyon = cluster({ name: 'lyon', kubernetes: '1.34.3' });
const prod = environment({ name: 'prod', class: 'production' });
const money = domain({ name: 'money', owner: 'payments', environments: [prod.in(paris, lyon)] });`;
  const own = projectWith(sourceOf(prelude, owned.replace('pods: 40', `pods: 40, ${counts}`)));
  expect(own.json('synth')).toMatchObject({ status: 0, diagnostics: [] });
  const [shown] = /^(\/dist\/.*\n)+/m.exec(fs.readFileSync(join(ROOT, 'docs/ownership.md'), 'utf8')) ?? [];
  expect(own.read('dist/CODEOWNERS.fragment')).toContain(shown);
});
