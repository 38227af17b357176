import { run, sitewright } from '../command.js';
import { fleetSource, openCluster, tieredCluster } from '../inputs/reader.js';
import { count, duration, memory, table, times } from '../markdown.js';
import { interleave, type Measurement } from '../measure.js';
import type { Section } from '../section.js';
import type { Workspace } from '../workspace.js';

/** The cases are many, and no target rests on them. */
const ROUNDS = 1;

/** Four namespaces in each of two clusters, since the commands name the fourth. */
const FEWEST_WORKLOADS = 200;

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

function prepare(workspace: Workspace, workloads: number): string {
  const folder = workspace.folder({
    'base.ts': fleetSource(workloads, false),
    'head.ts': fleetSource(workloads, true),
    'open/cluster.yaml': openCluster(workloads),
    'tiered/cluster.yaml': tieredCluster(workloads),
  });
  for (const name of ['base', 'head'])
    run(workspace, sitewright(folder, 'synth', '--fleet', `${name}.ts`, '--out', name));
  return folder;
}

function cell({ seconds, mebibytes, stdout }: Measurement): string {
  return `${duration(seconds)}, ${memory(mebibytes)}, ${count(stdout.split('\n').length - 1)} lines`;
}

export const reader: Section = {
  name: 'reader',
  title: 'Reading manifests',
  run(workspace, { apps, rounds = ROUNDS }) {
    // The large input has as many workloads as the estate has in its four environments.
    const size = Math.max((apps * 4) / 10, FEWEST_WORKLOADS);
    const [few, many] = [prepare(workspace, size), prepare(workspace, size * 10)];
    const rows = CASES.map(([input, command]) => {
      const args = command.split(' ');
      const cases = { small: () => sitewright(few, ...args), large: () => sitewright(many, ...args) };
      const { small, large } = interleave(workspace, cases, rounds);
      return [input, `\`${command}\``, cell(small), cell(large), times(large.seconds / small.seconds)];
    });
    const head = ['Input', 'Command', `${count(size)} workloads`, `${count(size * 10)} workloads`, 'Time ratio'];
    return {
      blocks: [`Wall time, peak memory and the lines of the result. Rounds: ${rounds}.`, table(head, rows)],
      targets: [],
    };
  },
};
