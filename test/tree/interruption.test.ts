import fs from 'node:fs';
import { constants } from 'node:os';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import {
  FACTS,
  JOURNAL,
  check,
  contentsOf,
  expectRefusal,
  newOut,
  published,
  put,
  startRun,
  synth,
  withRecords,
} from './support/disk.js';
import type { Files } from './support/disk.js';
import { WRITES, withSteps } from './support/steps.js';

const OLD = {
  'paris/flux/same': 's',
  'paris/flux/changed': '1',
  'paris/platform/gone/a': 'g',
  'paris/flux/shape': 'f',
  [FACTS]: 'paris site "old"\n',
};
const NEW = {
  'paris/flux/same': 's',
  'paris/flux/changed': '2',
  'paris/reference/a': 'n',
  'paris/flux/shape/a': 'd',
  [FACTS]: 'paris site "new"\n',
};
const OTHER = { 'paris/flux/changed': '3', 'paris/reference/a': 'other', [FACTS]: 'paris site "other"\n' };
const FOREIGN = { 'paris/flux/flux-system/gotk-sync.yaml': 'flux' };

const KILLED = new Error('killed');

/** Stops a run at `fatalStep` and fails every later step, so that it cannot tidy up. False if the run got through. */
function kill(files: Files, out: string, fatalStep: number): boolean {
  const hook = (step: number, call: string, [path, content]: unknown[]) => {
    if (step === fatalStep && call === 'writeFileSync') fs.writeFileSync(String(path), String(content).slice(0, 1));
    if (step >= fatalStep) throw KILLED;
  };
  try {
    withSteps(WRITES, hook, () => synth(files, out));
    return false;
  } catch (error) {
    if (error !== KILLED) throw error;
    return true;
  }
}

function systemError(code: 'ENOSPC' | 'EACCES', path: unknown): Error {
  return Object.assign(new Error(code), { code, errno: -constants.errno[code], path });
}

function expectRecovery(files: Files, out: string, foreign: Files = {}): void {
  expect(synth(files, out).codes).toEqual([]);
  expect(contentsOf(out)).toEqual({ ...foreign, ...withRecords(files) });
}

describe('a run that is killed', () => {
  test.each([
    ['the same tree', NEW],
    ['the old tree', OLD],
    ['a third tree', OTHER],
  ])('at any step is put right by %s', (_, next) => {
    let step = 0;
    for (; ; step++) {
      const out = published(OLD);
      put(out, FOREIGN);
      if (!kill(NEW, out, step)) break;
      // No file is ever seen half written.
      for (const [path, content] of Object.entries(contentsOf(out))) {
        if (path in OLD || path in NEW) expect([OLD[path], NEW[path]]).toContain(content);
      }
      expectRecovery(next, out, FOREIGN);
    }
    expect(step).toBeGreaterThan(15);
  });

  test('at any step of the first publication leaves no orphan', () => {
    for (let step = 0, out = newOut(); kill(NEW, out, step); step++, out = newOut()) expectRecovery(OTHER, out);
  });

  test('again and again, with changing trees, leaves no orphan', () => {
    const paths = ['a', 'A', 'a/b', 'a/b/c', 'A/d', 'e/f', 'e/g'].map((path) => `paris/reference/${path}`);
    const tree = fc
      .uniqueArray(fc.tuple(fc.constantFrom(...paths), fc.constantFrom('1', '2')), {
        minLength: 1,
        selector: ([path]) => (path.includes('/e/') ? path : 'a'),
      })
      .map((entries) => Object.fromEntries(entries));
    const runs = fc.array(fc.tuple(tree, fc.integer({ min: 4, max: 22 })), { minLength: 2, maxLength: 4 });
    const recovers = (killed: [Files, number][], last: Files) => {
      const out = newOut();
      for (const [files, step] of killed) kill(files, out, step);
      expectRecovery(last, out);
    };
    fc.assert(fc.property(runs, tree, recovers), { seed: 5, numRuns: 40 });
  });

  test('does not come to own a file that somebody else then writes', () => {
    let out = published(OLD);
    for (let step = 0; !(JOURNAL in contentsOf(out)); step++) kill(NEW, (out = published(OLD)), step);
    const byHand = { 'paris/reference/a': 'by hand' };
    put(out, byHand);
    expect(synth(NEW, out).codes).toEqual(['unowned-file']);
    expectRecovery(OLD, out, byHand);
  });

  test('by SIGKILL is noticed by the check, and put right by the next run', async () => {
    const out = published(OLD);
    const run = await startRun({ ...NEW, 'lyon/flux/a': 'never published' }, out, 'changed');
    expect((await run()).signal).toBe('SIGKILL');
    expect(contentsOf(out)).toMatchObject({ 'lyon/flux/a': 'never published', 'paris/flux/changed': '1' });
    expect(check(OLD, out).diagnostics).toMatchObject([{ message: expect.stringContaining('interrupted') }]);
    expectRecovery(OLD, out);
  });
});

describe('write-failed', () => {
  test.each([
    ['the same tree', NEW],
    ['a third tree', OTHER],
  ])('a disk that fills at any step is reported, and put right by %s', (_, next) => {
    for (let fullFrom = 0; ; fullFrom++) {
      const out = published(OLD);
      let failedCall: string | undefined;
      const hook = (step: number, call: string, [path]: unknown[]) => {
        if (step < fullFrom || !/mkdir|write|rename/.test(call)) return;
        failedCall ??= call;
        throw systemError('ENOSPC', path);
      };
      const { changes, diagnostics } = withSteps(WRITES, hook, () => synth(NEW, out));
      if (!failedCall) return expect(diagnostics).toEqual([]);
      expect(changes).toBeUndefined();
      expect(diagnostics).toMatchObject([{ code: 'write-failed', hint: expect.stringContaining('Free some space') }]);
      expect(diagnostics[0].message).not.toContain('work-');
      if (failedCall === 'writeFileSync') expect(contentsOf(out)).toEqual(withRecords(OLD));
      expectRecovery(next, out);
    }
  });

  test('a file that cannot be read is named', () => {
    const out = published(OLD);
    const hook = (_step: number, _call: string, [path]: unknown[]) => {
      if (String(path).endsWith('same')) throw systemError('EACCES', path);
    };
    for (const run of [check, synth]) {
      expect(withSteps(['readFileSync'], hook, () => run(NEW, out)).diagnostics).toMatchObject([
        { code: 'write-failed', message: expect.stringContaining('same: permission denied') },
      ]);
    }
  });

  test('the output folder is a file', () => {
    const out = newOut();
    fs.writeFileSync(out, 'a file');
    expect(expectRefusal('write-failed', NEW, out).hint).toContain('name a folder');
  });
});
