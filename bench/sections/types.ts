import { join } from 'node:path';
import ts from 'typescript';
import { node, type Command } from '../command.js';
import { byHandProject } from '../inputs/by-hand.js';
import { APPS_PER_NAMESPACE } from '../../examples/estate/sites/synthetic.js';
import { costs, COSTS, count, table, times } from '../markdown.js';
import { interleave, type Measurement } from '../measure.js';
import type { Section } from '../section.js';
import { ROOT } from '../workspace.js';

/** The same allowance as twelve times the cost for ten times the input. */
const SLACK = 1.2;

/** Unlike a time, it is the same on every run, and start-up cannot hide its growth. */
function instantiationsIn({ stdout }: Measurement): number {
  return Number(/^Instantiations:\s+(\d+)/m.exec(stdout)?.[1]);
}

export const types: Section = {
  name: 'types',
  title: 'Type checking',
  run(workspace, { apps, rounds }) {
    const sizes = { small: apps / 10, middle: apps / 2, large: apps };
    const tscOf = (size: number): (() => Command) => {
      const project = workspace.folder(byHandProject(size));
      return () => node(project, join(ROOT, 'node_modules/typescript/bin/tsc'), '--extendedDiagnostics');
    };
    const cases = { small: tscOf(sizes.small), middle: tscOf(sizes.middle), large: tscOf(sizes.large) };
    const measured = interleave(workspace, cases, rounds);

    type Size = keyof typeof sizes;
    const perAddedApp = (from: Size, to: Size, figureOf: (each: Measurement) => number): number =>
      (figureOf(measured[to]) - figureOf(measured[from])) / (sizes[to] - sizes[from]);
    const rowOf = (size: Size, before?: Size): string[] => [
      count(sizes[size]),
      ...costs(measured[size], before && measured.small),
      before ? `${perAddedApp(before, size, ({ seconds }) => seconds * 1000).toFixed(1)} ms` : '',
      before ? count(perAddedApp(before, size, instantiationsIn)) : '',
    ];
    const time = measured.large.seconds / measured.small.seconds;
    const work = perAddedApp('middle', 'large', instantiationsIn) / perAddedApp('small', 'middle', instantiationsIn);
    return {
      blocks: [
        `\`tsc\` ${ts.version} on one declaration for each app, ${APPS_PER_NAMESPACE} to a file. Ratios are to the first row.`,
        table(
          ['Apps', ...COSTS, 'Time for each added app', 'Type instantiations for each added app'],
          [rowOf('small'), rowOf('middle', 'small'), rowOf('large', 'middle')],
        ),
      ],
      targets: [
        {
          claim: `\`tsc\` is linear: at most ${10 * SLACK}× the time for ten times the apps, and ${SLACK}× the instantiations for each added app`,
          figure: `${times(time)} and ${times(work)}`,
          isMet: time <= 10 * SLACK && work <= SLACK,
        },
      ],
    };
  },
};
