import fs from 'node:fs';
import { expect, test } from '@jest/globals';
import { projectWith } from '../cli/project.js';

const FRAGMENT = 'dist/CODEOWNERS.fragment';
const sourceWith = (reviewers: string) => `import { cluster, fleet, namespace, owner } from 'sitewright';
const clusters = ['paris', 'lyon'].map((name) => cluster({ name, kubernetes: '1.34.3' }));
const sales = owner({ name: 'sales', groups: { edit: 'sales' }, ${reviewers} });
export default fleet({ name: 'demo', include: [namespace({ name: 'shop', clusters, owner: sales, quota: { pods: 5 } })] });
`;

test('the fragment is written, checked, replaced and deleted like any owned file', () => {
  const project = projectWith(sourceWith(`reviewers: '@acme/sales'`));
  const quietly = (...args: string[]) => expect(project.json(...args)).toMatchObject({ status: 0, diagnostics: [] });
  quietly('synth');
  expect(project.read(FRAGMENT)).toContain('\n/dist/paris/namespaces/shop/ @acme/sales\n');
  quietly('drift');
  expect(JSON.parse(project.run('flows', '--format', 'json').stdout).unevaluated).toEqual([]);

  fs.rmSync(project.path(FRAGMENT));
  expect(project.json('synth', '--check').diagnostics).toMatchObject([
    { code: 'stale-output', message: expect.stringContaining('Missing: CODEOWNERS.fragment.') },
  ]);
  project.write(FRAGMENT, '* @someone\n');
  project.write('sites/index.ts', sourceWith(`reviewers: '@acme/shop'`));
  quietly('synth');
  expect(project.read(FRAGMENT)).not.toMatch(/someone|sales/);

  project.write('sites/index.ts', sourceWith(''));
  quietly('synth');
  expect(project.list('dist')).toEqual(['.sitewright', 'lyon', 'paris']);
  expect(project.read('dist/.sitewright/files')).not.toContain('CODEOWNERS');
});

test("a file of that name that is not Sitewright's is left alone", () => {
  const project = projectWith(sourceWith(`reviewers: '@acme/sales'`));
  project.write(FRAGMENT, '* @someone\n');
  expect(project.json('synth').diagnostics.map(({ code }) => code)).toEqual(['unowned-file']);
  expect(project.read(FRAGMENT)).toBe('* @someone\n');
});
