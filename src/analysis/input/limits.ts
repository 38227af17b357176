import { getHeapStatistics } from 'node:v8';
import { GraveProblem, UnreadableFile } from './errors.js';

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

/** Measured on `kubectl get -o yaml` output: the parser's events for a key and its value, and what is built of them. */
const HEAP_PER_KEY = 450;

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

/** Node cannot catch running out of memory, and takes minutes to get there. */
export function checkMemoryFor(document: string): void {
  if (document.length < MIB) return;
  let needed = 0;
  for (let at = document.indexOf(':'); at >= 0; at = document.indexOf(':', at + 1)) needed += HEAP_PER_KEY;
  if (needed <= getHeapStatistics().heap_size_limit) return;
  const hint = `Split it, or run with NODE_OPTIONS=--max-old-space-size=${Math.ceil((1.5 * needed) / MIB)}.`;
  throw new GraveProblem(`This document needs about ${inMib(needed)} of memory, more than Node allows.`, hint, 1, 1);
}
