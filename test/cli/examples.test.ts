import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { projectWith, ROOT } from './project.js';

const examples = fs.readdirSync(join(ROOT, 'examples'));

test('there is an example for each way to join sites', () => {
  expect(examples).toEqual(expect.arrayContaining(['independent-sites', 'mcs', 'submariner']));
});

test.each(examples)('the committed tree of examples/%s is what its source gives', (name) => {
  const project = projectWith('');
  for (const folder of ['sites', 'dist']) {
    fs.cpSync(join(ROOT, 'examples', name, folder), project.path(folder), { recursive: true });
  }
  const { status, diagnostics } = project.json('synth', '--check');
  // No rule across Submariner can be exact, and its example shows the warning on purpose.
  const unexpected = diagnostics.filter(({ code }) => name !== 'submariner' || code !== 'wider-than-declared');
  expect({ status, unexpected }).toEqual({ status: 0, unexpected: [] });
});
