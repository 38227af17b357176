import { APPS } from '../examples/estate/sites/estate.js';

export interface Settings {
  /** The size of the estate. Every other size is a fixed part or multiple of it. */
  readonly apps: number;
  /** Undefined leaves the number of rounds to each section. */
  readonly rounds: number | undefined;
}

export const DEFAULT_ROUNDS = 3;

/** For a ratio that is nearer to its target than one round is to the next. */
export const CLOSE_CALL_ROUNDS = 11;

/** A tenth of this still gives each domain of the estate an app. */
const FEWEST_APPS = 250;

/** Something for the user to put right, which needs no stack trace. */
export class UsageError extends Error {}

function multipleIn(env: NodeJS.ProcessEnv, name: string, step: number): number | undefined {
  if (!env[name]) return undefined;
  const value = Number(env[name]);
  if (value > 0 && value % step === 0) return value;
  throw new UsageError(`${name} is "${env[name]}". Use ${step}, ${2 * step}, ${3 * step} and so on.`);
}

export function settingsFrom(env: NodeJS.ProcessEnv): Settings {
  return { apps: multipleIn(env, 'BENCH_APPS', FEWEST_APPS) ?? APPS, rounds: multipleIn(env, 'BENCH_RUNS', 1) };
}
