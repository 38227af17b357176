// Writes the JavaScript of lib/. Node spends a millisecond on each module, which for ours was a third of a small compile.
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

/** What is loaded by its path: by users, by bin/, or as a thread. */
const ENTRY_POINTS = [
  'index',
  'testing/index',
  'compile',
  'cli/guard',
  'cli/heap',
  'cli/main',
  'load/hooks',
  'load/warm-up',
  'verify/judge-thread',
];

const root = fileURLToPath(new URL('..', import.meta.url));

rmSync(new URL('../lib', import.meta.url), { recursive: true, force: true });
buildSync({
  absWorkingDir: root,
  entryPoints: ENTRY_POINTS.map((name) => `src/${name}.ts`),
  outdir: 'lib',
  bundle: true,
  // Each module stays in one place, and what a command imports late is still loaded late.
  splitting: true,
  // One folder deep, as are the modules that use import.meta.url, so their relative paths hold in both layouts.
  chunkNames: 'chunks/[name]-[hash]',
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
  logLevel: 'warning',
});
