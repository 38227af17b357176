// Prints how the commands that read manifests grow from 1,000 to 10,000 workloads. docs/speed.md has the method.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fleetSource, openCluster, tieredCluster } from './inputs.js';
import { measure, medianOf, type Measurement } from './measure.js';

const SIZES = [1000, 10_000] as const;
const RUNS = Number(process.env.BENCH_RUNS ?? 3);

const CASES: readonly (readonly [input: string, command: string])[] = [
  ['Fleet', 'check --fleet base.ts --out none'],
  ['Fleet', 'flows base'],
  ['Fleet', 'flows base --format json'],
  ['Fleet', 'explain east/team-3/app-0 west/team-0/app-0 --path base'],
  ['Fleet', 'drift base'],
  ['Fleet, one flow added', 'diff base head'],
  ['Open', 'flows open'],
  ['Tiered', 'flows tiered'],
  ['Open to tiered', 'diff open tiered --format md'],
];

function prepare(folder: string, workloads: number): void {
  for (const name of ['base', 'head']) {
    writeFileSync(join(folder, `${name}.ts`), fleetSource(workloads, name === 'head'));
    measure(folder, ['synth', '--fleet', `${name}.ts`, '--out', name]);
  }
  for (const [name, text] of Object.entries({ open: openCluster(workloads), tiered: tieredCluster(workloads) })) {
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, 'cluster.yaml'), text);
  }
}

function cell({ seconds, mebibytes, lines }: Measurement): string {
  return `${seconds.toFixed(1)} s, ${Math.round(mebibytes)} MiB, ${lines} lines`;
}

const root = mkdtempSync(join(tmpdir(), 'sitewright-bench-'));
try {
  const folders = SIZES.map((size) => {
    const folder = join(root, String(size));
    mkdirSync(folder);
    prepare(folder, size);
    return folder;
  });
  console.log(`Node ${process.versions.node}, ${availableParallelism()} cores, median of ${RUNS}.\n`);
  console.log(`| Input | Command | ${SIZES.join(' | ')} | Time ratio |\n|---|---|---|---|---|`);
  for (const [input, command] of CASES) {
    const results = folders.map((folder) => medianOf(RUNS, () => measure(folder, command.split(' '))));
    const ratio = (results[1]?.seconds ?? NaN) / (results[0]?.seconds ?? NaN);
    console.log(`| ${input} | \`${command}\` | ${results.map(cell).join(' | ')} | ${ratio.toFixed(1)} |`);
  }
} finally {
  rmSync(root, { recursive: true, force: true });
}
