import fs from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, jest, test } from '@jest/globals';
import { contentsOf, newOut, published, startRun, synth, withRecords } from './support/disk.js';
import type { Files } from './support/disk.js';
import { READS, WRITES, withSteps } from './support/steps.js';

const OLD = { 'paris/flux/changed': '0', 'paris/platform/gone': 'g' };
const FIRST = { 'paris/flux/changed': '1', 'paris/flux/both': '1', 'paris/reference/first': '1' };
const SECOND = { 'paris/flux/changed': '2', 'paris/flux/both': '2', 'paris/platform/second': '2' };

afterEach(() => void jest.restoreAllMocks());

/** A run that has lost the lock can still create an empty folder, which Git does not see. */
function filesOf(out: string): Files {
  return Object.fromEntries(Object.entries(contentsOf(out)).filter(([path]) => !path.endsWith('/')));
}

/** The lock as a live process would hold it. */
function holdLock(out: string): string {
  const lock = join(out, `.sitewright/work-${process.ppid}-0123456789abcdef`);
  fs.mkdirSync(lock);
  return lock;
}

test('a run that is overtaken at any step reports output-locked, or publishes whole', () => {
  const outcomes = new Set<string>();
  for (let pause = 0; ; pause++) {
    const out = published(OLD);
    let second: string[] | undefined;
    const overtake = (step: number) => {
      if (step === pause) second = synth(SECOND, out).codes;
    };
    const { codes, changes } = withSteps([...READS, ...WRITES], overtake, () => synth(FIRST, out));
    if (!second) break;
    expect(second).toEqual([]);
    expect(codes).toEqual(changes ? [] : ['output-locked']);
    expect(changes ? [withRecords(FIRST), withRecords(SECOND)] : [withRecords(SECOND)]).toContainEqual(filesOf(out));
    outcomes.add(codes.join());
  }
  expect([...outcomes].sort()).toEqual(['', 'output-locked']);
});

test('a run waits for a live holder of the lock', () => {
  const out = published(OLD);
  const lock = holdLock(out);
  jest.spyOn(performance, 'now').mockReturnValue(0);
  const wait = jest.spyOn(Atomics, 'wait').mockImplementation(() => {
    expect(filesOf(out)).toEqual(withRecords(OLD));
    if (wait.mock.calls.length === 3) fs.rmdirSync(lock);
    return 'timed-out';
  });
  expect(synth(FIRST, out).codes).toEqual([]);
  expect(wait).toHaveBeenCalledTimes(3);
  expect(contentsOf(out)).toEqual(withRecords(FIRST));
});

test('a run takes over from a holder that never finishes', () => {
  const out = published(OLD);
  holdLock(out);
  const wait = jest.spyOn(Atomics, 'wait').mockReturnValue('timed-out');
  jest.spyOn(performance, 'now').mockImplementation(() => wait.mock.calls.length * 1000);
  expect(synth(FIRST, out).codes).toEqual([]);
  expect(contentsOf(out)).toEqual(withRecords(FIRST));
});

test('processes that start together leave one whole tree', async () => {
  const out = newOut();
  const trees = ['a', 'b'].map((name) =>
    Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`paris/flux/${n % 2 ? name : 'both'}-${n}`, name])),
  );
  const runs = await Promise.all(trees.map((tree) => startRun(tree, out)));
  const outputs = (await Promise.all(runs.map((run) => run()))).map(({ output }) => output);
  // A stalled machine can make one of them lose the lock, which is a right outcome too.
  expect(outputs).toContain('[]');
  for (const output of outputs) expect(['[]', '["output-locked"]']).toContain(output);
  expect(trees.map(withRecords)).toContainEqual(filesOf(out));
});
