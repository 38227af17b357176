import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const BIN = fileURLToPath(new URL('../bin/sitewright.js', import.meta.url));

/** Has the command itself report its peak memory, on a descriptor of its own. */
const REPORT_MEMORY = `data:text/javascript,import { writeSync } from 'node:fs';
process.on('exit', () => writeSync(3, String(process.resourceUsage().maxRSS)));`;

export interface Measurement {
  readonly seconds: number;
  readonly mebibytes: number;
  /** On stdout. */
  readonly lines: number;
}

/** Runs the whole command, start-up included. */
export function measure(cwd: string, args: readonly string[]): Measurement {
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, ['--import', REPORT_MEMORY, BIN, ...args], {
    cwd,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const seconds = (performance.now() - start) / 1000;
  const [, stdout, stderr, kibibytes] = output;
  if (status !== 0) throw new Error(`sitewright ${args.join(' ')} failed:\n${stderr}`);
  return { seconds, mebibytes: Number(kibibytes) / 1024, lines: (stdout ?? '').split('\n').length - 1 };
}

export function medianOf(runs: number, run: () => Measurement): Measurement {
  const sorted = Array.from({ length: runs }, run).sort((a, b) => a.seconds - b.seconds);
  return sorted[runs >> 1] ?? run();
}
