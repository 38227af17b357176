import { printable } from '../render/printable.js';
import type { Format } from './options.js';

/** One line that says what a long run is doing. */
export interface Progress {
  readonly show: (stage: string, cluster?: string) => void;
  /** Must be called before anything else is printed. */
  readonly erase: () => void;
}

export const NO_PROGRESS: Progress = { show: () => undefined, erase: () => undefined };

/** A run that is over by then shows nothing. */
const QUIET_MS = 1500;

const ERASE_LINE = '\r\x1B[K';

/** Some CI systems give their jobs a terminal, and keep every line that was written to it. */
export function wantsProgress({ CI, TERM }: NodeJS.ProcessEnv, isTerminal: boolean): boolean {
  return isTerminal && TERM !== 'dumb' && (!CI || CI === 'false' || CI === '0');
}

/** Runs `work` with the progress that `format` allows, and leaves the line empty however it ends. */
export async function withProgress<T>(
  progress: Progress,
  format: Format,
  work: (show: Progress['show']) => Promise<T>,
): Promise<T> {
  try {
    return await work((format === 'json' ? NO_PROGRESS : progress).show);
  } finally {
    progress.erase();
  }
}

export interface Screen {
  /** Must write at once, since the compiler does not yield to the event loop. */
  readonly write: (text: string) => void;
  readonly columns: () => number;
  /** Milliseconds since the run began. */
  readonly elapsed: () => number;
}

export function progressOn({ write, columns, elapsed }: Screen): Progress {
  let isShown = false;
  return {
    show(stage, cluster) {
      if (elapsed() < QUIET_MS) return;
      const line = printable(cluster === undefined ? `${stage}...` : `${stage}: ${cluster}...`);
      // A line that wraps could not be erased.
      write(ERASE_LINE + line.slice(0, columns() - 1));
      isShown = true;
    },
    erase() {
      if (isShown) write(ERASE_LINE);
      isShown = false;
    },
  };
}
