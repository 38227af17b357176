import { messageOf } from '../../src/diagnostics/wording.js';
import { coldSynth, type Command } from '../command.js';
import { estateProject, hubProject, openProject } from '../inputs/estate.js';
import { costs, COSTS, count, table, times, type Row } from '../markdown.js';
import { interleave, measure, type Measurement } from '../measure.js';
import type { Section, Target } from '../section.js';
import { UsageError } from '../settings.js';
import type { Files } from '../workspace.js';

const MOST_GROWTH = 12;

/** Ten times the input. A string in place of the larger measurement says why it failed. */
type Step = readonly [shape: string, unit: string, size: number, small: Measurement, large: Measurement | string];

function targetOf([shape, unit, size, small, large]: Step): Target {
  const claim = `${shape}, ${count(size)} to ${count(size * 10)} ${unit}: at most ${MOST_GROWTH}× the time and memory`;
  if (typeof large === 'string') return { claim, figure: 'failed', isMet: false };
  const [time, memory] = [large.seconds / small.seconds, large.mebibytes / small.mebibytes];
  return { claim, figure: `${times(time)} and ${times(memory)}`, isMet: Math.max(time, memory) <= MOST_GROWTH };
}

function smallRow([shape, unit, size, small]: Step): Row {
  return [shape, `${count(size)} ${unit}`, ...costs(small)];
}

function largeRow([shape, unit, size, small, large]: Step): Row {
  const cells = typeof large === 'string' ? COSTS.map(() => 'failed') : costs(large, small);
  return [shape, `${count(size * 10)} ${unit}`, ...cells];
}

export const scaling: Section = {
  name: 'scaling',
  title: 'Ten times the input',
  run(workspace, { apps, rounds }) {
    const synthOf = (files: Files): (() => Command) => {
      const project = workspace.folder(files);
      return () => coldSynth(workspace, project);
    };
    // This size is the likeliest to exhaust a machine, which must not cost the other figures.
    const measureLargest = (): Measurement | string => {
      try {
        return measure(workspace, synthOf(estateProject(apps * 10))());
      } catch (error) {
        if (error instanceof UsageError) throw error;
        return messageOf(error);
      }
    };

    const callers = (apps * 4) / 5;
    const cases = {
      smallEstate: synthOf(estateProject(apps / 10)),
      estate: synthOf(estateProject(apps)),
      smallHub: synthOf(hubProject(callers / 10)),
      hub: synthOf(hubProject(callers)),
      smallOpen: synthOf(openProject(apps / 10)),
      open: synthOf(openProject(apps)),
    };
    const measured = interleave(workspace, cases, rounds);
    const largest = measureLargest();

    const estate: Step = ['Estate', 'apps', apps / 10, measured.smallEstate, measured.estate];
    const beyond: Step = ['Estate', 'apps', apps, measured.estate, largest];
    const others: Step[] = [
      ['One hub', 'callers', callers / 10, measured.smallHub, measured.hub],
      ['Open namespaces', 'apps', apps / 10, measured.smallOpen, measured.open],
    ];
    const rows = [
      smallRow(estate),
      largeRow(estate),
      largeRow(beyond),
      ...others.flatMap((step) => [smallRow(step), largeRow(step)]),
    ];
    return {
      blocks: [
        `A cold \`synth\`. Ratios are to the row above. The estate of ${count(apps * 10)} apps runs once.`,
        table(['Shape', 'Size', ...COSTS], rows),
        ...(typeof largest === 'string' ? [`\`\`\`\n${largest}\n\`\`\``] : []),
      ],
      targets: [estate, beyond, ...others].map(targetOf),
    };
  },
};
