import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { UsageError } from './settings.js';
import { ROOT, type Workspace } from './workspace.js';

export interface Command {
  readonly argv: readonly [string, ...string[]];
  readonly cwd: string;
  /** Added to the workspace's. */
  readonly env?: NodeJS.ProcessEnv;
  readonly stdin?: string;
  /** An exit status besides 0 that is no failure. */
  readonly tolerated?: number;
}

export interface Ended {
  readonly status: number;
  readonly stdout: string;
}

/** How GNU time and shells pass on a child's SIGINT. */
const INTERRUPTED = 130;

export function node(cwd: string, ...args: readonly string[]): Command {
  return { argv: [process.execPath, ...args], cwd };
}

export function sitewright(cwd: string, ...args: readonly string[]): Command {
  return node(cwd, join(ROOT, 'bin/sitewright.js'), ...args);
}

/** Into an empty folder, so that every file is written. */
export function coldSynth(workspace: Workspace, project: string): Command {
  return sitewright(project, 'synth', '--out', workspace.folder());
}

/** Throws if the command fails, so that a quick failure is never taken for a quick result. */
export function run(workspace: Workspace, { argv, cwd, env, stdin, tolerated }: Command): Ended {
  const [program, ...args] = argv;
  const { status, signal, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    env: { ...workspace.env, ...env },
    input: stdin,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  if (status === 0 || status === tolerated) return { status, stdout };
  if (signal === 'SIGINT' || status === INTERRUPTED) throw new UsageError('Interrupted.');
  const said = error?.message ?? `${stdout.slice(0, 2000)}${stderr.slice(0, 2000)}`;
  throw new Error(`${argv.join(' ')} ended with ${status ?? signal}:\n${said}`);
}
