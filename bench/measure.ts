import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { run, type Command, type Ended } from './command.js';
import { DEFAULT_ROUNDS } from './settings.js';
import type { Workspace } from './workspace.js';

export interface Measurement extends Ended {
  readonly seconds: number;
  /** User and system time, of all threads and of the child processes that were waited for. */
  readonly cpuSeconds: number;
  /** The peak resident size of the largest of those processes. */
  readonly mebibytes: number;
}

/** Runs the whole command, start-up included, under GNU time, which treats Node and Helm alike. */
export function measure(workspace: Workspace, command: Command): Measurement {
  // Or this command would pay for writing out the files of the one before.
  run(workspace, { argv: ['sync'], cwd: workspace.root });
  const usage = join(workspace.root, 'usage');
  const argv = ['time', '--quiet', '--format=%U %S %M', `--output=${usage}`, ...command.argv] as const;
  const start = performance.now();
  const ended = run(workspace, { ...command, argv });
  const seconds = (performance.now() - start) / 1000;
  const [user = NaN, system = NaN, kibibytes = NaN] = readFileSync(usage, 'utf8').split(' ').map(Number);
  return { ...ended, seconds, cpuSeconds: user + system, mebibytes: kibibytes / 1024 };
}

function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? NaN) + (sorted[sorted.length >> 1] ?? NaN)) / 2;
}

function medianOf(runs: readonly Measurement[]): Measurement {
  return {
    status: runs[0]?.status ?? NaN,
    stdout: runs[0]?.stdout ?? '',
    seconds: median(runs.map(({ seconds }) => seconds)),
    cpuSeconds: median(runs.map(({ cpuSeconds }) => cpuSeconds)),
    mebibytes: median(runs.map(({ mebibytes }) => mebibytes)),
  };
}

/** Runs every case once in each round, so that a slow spell of the machine falls on all of them. Gives the medians. */
export function interleave<Name extends string>(
  workspace: Workspace,
  cases: Readonly<Record<Name, () => Command>>,
  rounds: number = DEFAULT_ROUNDS,
): Record<Name, Measurement> {
  const series = Object.entries<() => Command>(cases).map(([name, next]) => ({
    name,
    next,
    runs: [] as Measurement[],
  }));
  for (let round = 1; round <= rounds; round++) {
    for (const { name, next, runs } of series) {
      const measured = measure(workspace, next());
      runs.push(measured);
      process.stderr.write(`  round ${round} of ${rounds}, ${name}: ${measured.seconds.toFixed(2)} s\n`);
    }
  }
  return Object.fromEntries(series.map(({ name, runs }) => [name, medianOf(runs)])) as Record<Name, Measurement>;
}
