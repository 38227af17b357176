import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { Project } from '../cli/project.js';
import { describeWithJudges, pathOf } from '../integration/harness/judges.js';

describeWithJudges("upstream's connectivity cases", ['upstream'], () => {
  function differencesIn(folder: string): string {
    const project = new Project();
    const { status, stdout, stderr } = project.run('flows', join(folder, 'manifests'), '--format', 'json');
    if (status !== 0) return `flows ended with ${status}: ${stderr}${stdout}`;
    project.write('actual.json', stdout);
    // The tool does nothing, and succeeds, if it is started through a link.
    const tool = fs.realpathSync(join(pathOf('upstream'), '../tools/compare-flows.mjs'));
    const args = [tool, join(folder, 'expected.json'), project.path('actual.json')];
    const verdict = spawnSync(process.execPath, args, { encoding: 'utf8' });
    return `${verdict.stdout}${verdict.stderr}`.trim();
  }

  test('all 20 agree with their expected flows', () => {
    const root = join(pathOf('upstream'), 'connectivity');
    const cases = fs.readdirSync(root).filter((name) => fs.existsSync(join(root, name, 'expected.json')));
    expect(cases).toHaveLength(20);
    expect(cases.map((name) => `${name}: ${differencesIn(join(root, name))}`)).toEqual(
      cases.map((name) => `${name}: 0 differences`),
    );
  });
});
