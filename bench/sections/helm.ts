import { prepareBaseline } from '../baselines/prepare.js';
import { coldSynth, run, sitewright, type Command } from '../command.js';
import { comparableObjects, differences, LEFT_OUT, type ObjectsByCluster } from '../helm/compare.js';
import { prepareHelm, renderedObjects } from '../helm/render.js';
import { estateProject } from '../inputs/estate.js';
import { costs, COSTS, count, memory, table, times, type Row } from '../markdown.js';
import { interleave, measure, type Measurement } from '../measure.js';
import { HELM, TIMEOUT, versionOf } from '../programs.js';
import type { Section } from '../section.js';
import { CLOSE_CALL_ROUNDS } from '../settings.js';
import { filesUnder, parseTree, type Manifest } from '../tree.js';
import type { Workspace } from '../workspace.js';

const LEAST_SPEED_UP = 1.5;
const MOST_MEBIBYTES = 1024;

/** Stock cdk8s is stopped after this many times what the compiler took. */
const PATIENCE = 3;
const TIMED_OUT = 124;

function assertSameObjects(ours: ObjectsByCluster, helms: ObjectsByCluster): void {
  const found = differences(ours, helms);
  if (found.length === 0) return;
  const first = found.slice(0, 3).map((text) => text.slice(0, 4000));
  throw new Error(
    `bench/helm/chart differs from the compiler in ${found.length} objects, such as:\n${first.join('\n')}`,
  );
}

/** Each chart walks the whole app again, so the time depends on how the objects are split into charts. */
function stockRow(
  workspace: Workspace,
  split: string,
  charts: readonly (readonly Manifest[])[],
  ours: Measurement,
): Row {
  const out = workspace.folder();
  const { argv, cwd } = prepareBaseline(workspace, 'stock', charts)(out);
  const limit = String(Math.ceil(PATIENCE * ours.seconds));
  const measured = measure(workspace, { argv: ['timeout', '--foreground', limit, ...argv], cwd, tolerated: TIMED_OUT });
  const progress = `: stopped after ${count(filesUnder(out).length)} of ${count(charts.length)} files`;
  return [
    `\`app.synth()\`, a chart for each ${split}${measured.status === TIMED_OUT ? progress : ''}`,
    ...costs(measured, ours),
  ];
}

export const helm: Section = {
  name: 'helm',
  title: 'Beside Helm and stock cdk8s',
  needs: [HELM, TIMEOUT],
  run(workspace, { apps, rounds = CLOSE_CALL_ROUNDS }) {
    const [project, dist] = [workspace.folder(estateProject(apps)), workspace.folder()];
    run(workspace, sitewright(project, 'synth', '--out', dist));
    const tree = parseTree(dist);
    const clusters = comparableObjects(tree);
    const render = prepareHelm(workspace, clusters);
    const writeJson = prepareBaseline(workspace, 'floor', tree);

    let rendered = '';
    const cases = {
      ours: () => coldSynth(workspace, project),
      serial: (): Command => render((rendered = workspace.folder()), 1),
      paired: () => render(workspace.folder(), 2),
      floor: () => writeJson(workspace.folder()),
    };
    const { ours, serial, paired, floor } = interleave(workspace, cases, rounds);
    assertSameObjects(clusters, renderedObjects(rendered));

    const objects = [...clusters.values()].flat();
    const instances = objects.filter(({ kind }) => kind === 'Deployment').length;
    const files = Object.entries(tree).flatMap(([path, content]) =>
      typeof content !== 'string' && /\.(app|policy|expose)\.yaml$|\/namespace\.yaml$/.test(path) ? [content] : [],
    );
    const speedUp = serial.seconds / ours.seconds;
    return {
      blocks: [
        `The estate of ${count(apps)} apps has ${count(instances)} instances in ${clusters.size} clusters, and ${count(Object.keys(tree).length)} files.
Helm ${versionOf(HELM, workspace.env)} rendered the same ${count(objects.length)} objects, which were parsed and compared.
It was spared ${LEFT_OUT}.
Ratios are to the first row. Rounds: ${rounds}. \`app.synth()\` runs once, for at most ${PATIENCE} times as long.`,
        table(
          ['Way', ...COSTS],
          [
            ['`sitewright synth`, cold, with verification and the risk guard', ...costs(ours)],
            ['`helm template`, one cluster after another', ...costs(serial, ours)],
            ['`helm template`, two clusters at a time', ...costs(paired, ours)],
            stockRow(workspace, 'cluster', [...clusters.values()], ours),
            stockRow(workspace, 'file', files, ours),
            ['Floor: the same files as JSON', ...costs(floor, ours)],
          ],
        ),
      ],
      targets: [
        {
          claim: `A cold \`synth\` of ${count(apps)} apps is at least ${LEAST_SPEED_UP}× as fast as Helm`,
          figure: times(speedUp),
          isMet: speedUp >= LEAST_SPEED_UP,
        },
        {
          claim: `It stays within ${memory(MOST_MEBIBYTES)}`,
          figure: memory(ours.mebibytes),
          isMet: ours.mebibytes <= MOST_MEBIBYTES,
        },
      ],
    };
  },
};
