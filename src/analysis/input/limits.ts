import { UnreadableFile } from './errors.js';

const MIB = 1024 * 1024;

/** Half of the longest string that Node can hold. */
export const MAX_FILE_BYTES = 256 * MIB;

/** The files of a commit come through one pipe, into one buffer. */
export const MAX_COMMIT_BYTES = 2000 * MIB;

/** Links can make a small folder endless without forming a loop. */
export const MAX_ENTRIES = 1_000_000;

/** Aliases may add this many bytes to a file, and `ALIAS_FACTOR` times its own size. */
export const ALIAS_ALLOWANCE = 16 * MIB;
export const ALIAS_FACTOR = 10;

export function inMib(bytes: number): string {
  return `${Math.round(bytes / MIB)} MiB`;
}

export function checkFileSize(bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new UnreadableFile(
    `is larger than the limit of ${inMib(MAX_FILE_BYTES)}.`,
    'Split it, for example by namespace, or leave it out with --exclude.',
  );
}
