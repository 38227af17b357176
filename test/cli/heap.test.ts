import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from '@jest/globals';
import { flagsFor, largerHeap } from '../../src/cli/heap.js';
import { BIN, environment, GOOD, projectWith } from './project.js';

const GIB = 1024 ** 3;
const ROOMY = { flags: '', heapLimit: 4 * GIB, memory: 16 * GIB };

test.each([
  ['synth on a large machine', ['synth'], {}, 12_288],
  ['a small container', ['synth'], { heapLimit: GIB, memory: GIB }, undefined],
  ['a limit that the user chose', ['synth'], { flags: '--max_old_space_size=512' }, undefined],
  ['a young generation that the user chose', ['synth'], { flags: '--max-semi-space-size=8' }, undefined],
  ['a debugger', ['check'], { flags: '--inspect-brk' }, undefined],
  ['a profiler', ['diff'], { flags: '--cpu-prof' }, undefined],
  ['<(command) in zsh on Linux', ['diff', 'dist', '/proc/self/fd/11'], {}, undefined],
  ['<(command) elsewhere', ['diff', '/dev/fd/11', 'dist'], {}, undefined],
  ['help', ['synth', '--help'], {}, undefined],
  ['a small command', ['explain'], {}, undefined],
])('the heap for %s', (_, args, changes, mebibytes) => {
  expect(largerHeap(args, { ...ROOMY, ...changes })).toBe(mebibytes);
});

test('a later Node gets no flag that it would refuse', () => {
  expect(flagsFor(8192, '24.1.0', 16)).toEqual([
    '--max-old-space-size=8192',
    '--max-semi-space-size=40',
    '--v8-pool-size=4',
  ]);
});

test('a signal ends the process that does the work, and the command with it', async () => {
  const project = projectWith(
    `console.log(String(process.pid));\nawait new Promise((done) => setTimeout(done, 60_000));\n${GOOD}`,
  );
  const command = spawn(process.execPath, [BIN, 'synth'], { cwd: project.root, env: environment() });
  const [pid] = await once(command.stderr, 'data');
  command.kill('SIGTERM');
  expect(await once(command, 'exit')).toEqual([null, 'SIGTERM']);
  expect(() => process.kill(Number(String(pid)), 0)).toThrow('ESRCH');
}, 60_000);
