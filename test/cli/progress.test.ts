import { describe, expect, test } from '@jest/globals';
import { progressOn, wantsProgress } from '../../src/cli/progress.js';
import { BIN, GOOD, Project } from './project.js';

const ERASE = '\r\x1B[K';

test.each([
  ['a terminal', {}, true, true],
  ['a pipe', {}, false, false],
  ['a terminal in CI', { CI: 'true' }, true, false],
  ['a terminal with CI=false', { CI: 'false' }, true, true],
  ['a dumb terminal', { TERM: 'dumb' }, true, false],
])('progress on %s', (_, env, isTerminal, wanted) => expect(wantsProgress(env, isTerminal)).toBe(wanted));

describe('the line', () => {
  function shownAfter(elapsed: number, columns: number): string {
    let text = '';
    const progress = progressOn({ write: (more) => (text += more), columns: () => columns, elapsed: () => elapsed });
    progress.show('Writing YAML', 'paris');
    progress.show('Verifying');
    progress.erase();
    progress.erase();
    return text;
  }

  test('is not there in a short run', () => expect(shownAfter(900, 80)).toBe(''));

  test('is replaced, and erased once', () => {
    expect(shownAfter(2000, 80)).toBe(`${ERASE}Writing YAML: paris...${ERASE}Verifying...${ERASE}`);
  });

  test('never wraps', () => expect(shownAfter(2000, 8)).toBe(`${ERASE}Writing${ERASE}Verifyi${ERASE}`));
});

describe('a long run', () => {
  const project = new Project({
    'sites/index.ts': `await new Promise((done) => setTimeout(done, 1500));\n${GOOD}`,
    'terminal.cjs': 'process.stderr.isTTY = true;',
  });
  const onTerminal = (args: string[], env = {}) =>
    project.node(['--require', './terminal.cjs', BIN, ...args], { CI: '', TERM: 'xterm', NO_COLOR: '1', ...env })
      .stderr;

  test.each(['synth', 'check'])(
    'of %s shows its stages on a terminal, and erases them before the result',
    (command) => {
      const lines = onTerminal([command]).split(ERASE);
      expect(lines).toEqual(expect.arrayContaining(['Making objects: paris...', 'Verifying...']));
      expect(lines.at(-1)).toMatch(/^(Compiled|Checked) 1 cluster/);
      expect(lines.slice(0, -1).join('')).not.toContain('\n');
    },
  );

  test('is quiet in CI, with JSON and on a pipe', () => {
    expect(onTerminal(['synth'], { CI: 'true' })).toMatch(/^Compiled/);
    expect(onTerminal(['synth', '--format', 'json'])).toBe('');
    expect(project.node([BIN, 'synth'], { CI: '', TERM: 'xterm' }).stderr).toMatch(/^Compiled/);
  });
});
