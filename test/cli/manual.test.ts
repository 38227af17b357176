import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { projectWith, ROOT } from './project.js';

const PAGES = ['README.md', ...fs.readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)];

const read = (page: string) => fs.readFileSync(join(ROOT, page), 'utf8');
const firstBlock = (page: string, language: string) => read(page).split(`\`\`\`${language}\n`)[1].split('```')[0];

test('the first project of the manual compiles without a diagnostic', () => {
  const project = projectWith(firstBlock('docs/source.md', 'ts'));
  expect(project.json('synth')).toMatchObject({ status: 0, diagnostics: [] });
  expect(project.list('dist/paris/namespaces')).toContain('shop');
});

test("the README's example compiles, and without share gives the error that it shows", () => {
  const source = `import { app, fleet, namespace } from 'sitewright';
import { bordeaux } from './bordeaux.js';
import * as mesh from './mesh.js';
import { toulouse } from './toulouse.js';

${firstBlock('README.md', 'ts')}export default fleet({ name: 'demo', include: [mesh, payment, checkout] });
`;
  const project = projectWith(source);
  for (const name of ['bordeaux', 'mesh', 'toulouse']) project.write(`sites/${name}.ts`, read(`sites/${name}.ts`));
  expect(project.json('check')).toMatchObject({ status: 0, diagnostics: [] });

  project.write('sites/index.ts', source.replace(" share: 'local-first',", ''));
  expect(`$ npx sitewright synth\n${project.run('synth').stderr}`).toBe(firstBlock('README.md', 'console'));
});

test('every link in the manual leads to a file', () => {
  const targets = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https:|#)([^)#\s]+)[^)]*\)/g)].map(([, path]) => join(dirname(page), path)),
  );
  expect(targets).toContain('docs/rules.md');
  expect(targets.filter((path) => !fs.existsSync(join(ROOT, path)))).toEqual([]);
});
