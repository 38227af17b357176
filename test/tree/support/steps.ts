import fs from 'node:fs';

export const WRITES = ['mkdirSync', 'writeFileSync', 'renameSync', 'unlinkSync', 'rmdirSync', 'rmSync'];
export const READS = ['readdirSync', 'readFileSync'];

type Hook = (step: number, call: string, args: unknown[]) => void;

/** Runs `action`, with `hook` before each of its `calls` to the file system. The hook's own calls are not steps. */
export function withSteps<T>(calls: readonly string[], hook: Hook, action: () => T): T {
  const originals = Object.fromEntries(calls.map((call) => [call, fs[call]]));
  let step = 0;
  let isWatching = true;
  for (const call of calls) {
    fs[call] = (...args: unknown[]) => {
      if (!isWatching) return originals[call](...args);
      isWatching = false;
      try {
        hook(step++, call, args);
        return originals[call](...args);
      } finally {
        isWatching = true;
      }
    };
  }
  try {
    return action();
  } finally {
    // Node's own modules may have kept a wrapper, so it is switched off as well as removed.
    isWatching = false;
    Object.assign(fs, originals);
  }
}
