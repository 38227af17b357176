import { coldSynth, run, sitewright, type Command } from '../command.js';
import { heavyPackagesLoadedBy, importHeavyPackages } from '../loaded-packages.js';
import { costs, COSTS, table, times } from '../markdown.js';
import { interleave } from '../measure.js';
import type { Section } from '../section.js';
import { ROOT } from '../workspace.js';

const LIMIT = 3;

/** These runs are short, so they vary more and cost little. */
const ROUNDS = 7;

export const startup: Section = {
  name: 'startup',
  title: 'A small fleet',
  run(workspace, { rounds = ROUNDS }) {
    const cache = { TSX_DISABLE_CACHE: undefined, TMPDIR: workspace.folder() };
    const cases = {
      imports: () => importHeavyPackages(workspace),
      synth: () => coldSynth(workspace, ROOT),
      cached: (): Command => ({ ...coldSynth(workspace, ROOT), env: cache }),
      help: () => sitewright(ROOT, '--help'),
    };
    // Fills the loader's cache.
    run(workspace, cases.cached());
    const { imports, synth, cached, help } = interleave(workspace, cases, rounds);
    const loaded = heavyPackagesLoadedBy(workspace, cases.help());
    const ratio = synth.seconds / imports.seconds;
    return {
      blocks: [
        `Ratios are to the first row. Rounds: ${rounds}.`,
        table(
          ['Command', ...COSTS],
          [
            ['Node, importing cdk8s-plus and the Cilium model', ...costs(imports)],
            ['`synth` of the reference fleet, cold', ...costs(synth, imports)],
            ['The same, with the transpiled source cached', ...costs(cached, imports)],
            ['`--help`', ...costs(help, imports)],
          ],
        ),
      ],
      targets: [
        {
          claim: `The reference fleet compiles in under ${LIMIT}× the time to import cdk8s-plus and the Cilium model`,
          figure: times(ratio),
          isMet: ratio < LIMIT,
        },
        { claim: '`--help` imports neither', figure: loaded.join(', ') || 'neither', isMet: loaded.length === 0 },
      ],
    };
  },
};
