import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DOMAINS } from '../../examples/estate/sites/estate.js';
import { idOf, syntheticApps, type SyntheticApp } from '../../examples/estate/sites/synthetic.js';
import { coldSynth, run, sitewright } from '../command.js';
import { estateProject } from '../inputs/estate.js';
import { costs, COSTS, count, table, times } from '../markdown.js';
import { interleave, type Measurement } from '../measure.js';
import { GIT } from '../programs.js';
import type { Section, Target } from '../section.js';
import { CLOSE_CALL_ROUNDS } from '../settings.js';
import { filesUnder } from '../tree.js';
import type { Workspace } from '../workspace.js';

/** Its domain has no feature branch, so it appears in these places alone. */
const NAMESPACE = 'analytics-1';
const CLUSTER_OF = { dev: 'd-nonprod', staging: 'd-nonprod', preprod: 'd-prod', prod: 'd-prod' };

type Pair = readonly [caller: SyntheticApp, callee: SyntheticApp];

function pairWithoutCall(apps: number): Pair {
  const [caller, ...others] = syntheticApps(DOMAINS, apps).filter(({ namespace }) => namespace === NAMESPACE);
  const callee = others.find((other) => !caller?.calls.includes(idOf(other)));
  if (!caller || !callee) throw new Error(`${NAMESPACE} has no two apps to join with a new call.`);
  return [caller, callee];
}

/** The caller gains a variable and an egress rule, and the callee an ingress rule. */
function filesAffectedBy([caller, callee]: Pair): string[] {
  const names = [`${caller.name}.app.yaml`, `${caller.name}.policy.yaml`, `${callee.name}.policy.yaml`];
  return Object.entries(CLUSTER_OF).flatMap(([environment, cluster]) =>
    names.map((name) => `${cluster}/namespaces/${NAMESPACE}-${environment}/${name}`),
  );
}

/** Not the contents, since a file that is written again with the same bytes counts too. */
function stampsIn(folder: string): Map<string, string> {
  return new Map(
    filesUnder(folder).map((path) => {
      const { ino, mtimeNs } = statSync(join(folder, path), { bigint: true });
      return [path, `${ino} ${mtimeNs}`];
    }),
  );
}

interface History {
  readonly project: string;
  readonly files: number;
  readonly rewritten: readonly string[];
}

/** A repository whose last commit adds the call, to the source and to `dist/`. */
function commitChange(workspace: Workspace, apps: number, [caller, callee]: Pair): History {
  const project = workspace.folder(estateProject(apps));
  // Git would otherwise pack in the background, while a command is being timed.
  const settings = ['gc.auto=0', 'maintenance.auto=false', 'user.name=Bench', 'user.email=bench@example.com'];
  const git = (...args: string[]): void =>
    void run(workspace, { argv: ['git', ...settings.flatMap((each) => ['-c', each]), ...args], cwd: project });
  const synthAndCommit = (message: string): Map<string, string> => {
    run(workspace, sitewright(project, 'synth'));
    git('add', '--all');
    git('commit', '--quiet', '--message', message);
    return stampsIn(join(project, 'dist'));
  };

  git('init', '--quiet');
  const before = synthAndCommit('Add the estate');
  const changed = estateProject(apps, { from: idOf(caller), to: idOf(callee) });
  writeFileSync(join(project, 'sites/index.ts'), changed['sites/index.ts'] ?? '');
  const after = synthAndCommit('Add a call');
  // A clone has its objects in a pack.
  git('repack', '-a', '-q');
  const paths = [...new Set([...before.keys(), ...after.keys()])];
  return { project, files: after.size, rewritten: paths.filter((path) => before.get(path) !== after.get(path)) };
}

function noSlower(what: string, measured: Measurement, cold: Measurement): Target {
  const ratio = measured.seconds / cold.seconds;
  return { claim: `${what} takes no longer than a cold \`synth\``, figure: times(ratio), isMet: ratio <= 1 };
}

function listed(label: string, paths: readonly string[]): string[] {
  const shown = paths.slice(0, 10).map((path) => `\`${path}\``);
  return paths.length > 0 ? [`${label} (${count(paths.length)}): ${shown.join(', ')}.`] : [];
}

export const change: Section = {
  name: 'change',
  title: 'A one-line change',
  needs: [GIT],
  run(workspace, { apps, rounds = CLOSE_CALL_ROUNDS }) {
    const pair = pairWithoutCall(apps);
    const { project, files, rewritten } = commitChange(workspace, apps, pair);
    const cases = {
      cold: () => coldSynth(workspace, project),
      check: () => sitewright(project, 'synth', '--check'),
      diff: () => sitewright(project, 'diff', 'HEAD~1', 'HEAD'),
      warm: () => sitewright(project, 'synth'),
    };
    const { cold, check, diff, warm } = interleave(workspace, cases, rounds);
    if (!pair.every(({ name }) => diff.stdout.includes(name))) throw new Error(`diff missed the call:\n${diff.stdout}`);

    const affected = filesAffectedBy(pair);
    const needless = rewritten.filter((path) => !affected.includes(path));
    const missed = affected.filter((path) => !rewritten.includes(path));
    return {
      blocks: [
        `One call is added to the estate of ${count(apps)} apps. Ratios are to the first row. Rounds: ${rounds}.`,
        table(
          ['Command', ...COSTS],
          [
            ['`synth`, cold', ...costs(cold)],
            ['`synth --check`', ...costs(check, cold)],
            ['`diff HEAD~1 HEAD`', ...costs(diff, cold)],
            ['`synth` over an up-to-date tree', ...costs(warm, cold)],
          ],
        ),
        ...listed('Rewritten, but not affected', needless),
        ...listed('Affected, but not rewritten', missed),
      ],
      targets: [
        noSlower('`synth --check`', check, cold),
        noSlower('`diff` of a one-line change', diff, cold),
        {
          claim: `That change rewrites only the ${affected.length} files that it affects`,
          figure: `${count(rewritten.length)} of ${count(files)}`,
          isMet: needless.length + missed.length === 0,
        },
      ],
    };
  },
};
