import { sentenceList } from '../diagnostics/wording.js';
import { waveOf } from './order.js';
import type { Action, Move, Step, Wave } from './types.js';

/** A mesh can make a cluster move its Cilium in another's wave, which its operator would not expect. */
export function inWave(steps: readonly Step[], { cluster, turnOf }: Move): Step[] {
  const [own, wave] = [waveOf(cluster), waveOf(turnOf)];
  const outOfTurn = `${cluster.name} belongs to the ${own} wave. It has this step here because ${turnOf.name}, in its mesh, cannot go on without it.`;
  return steps.map((step) => ({ ...step, wave, notes: own === wave ? step.notes : [outOfTurn, ...step.notes] }));
}

function pauseAfter(clusters: readonly string[]): Action[] {
  const where = `In ${sentenceList(clusters, Infinity)}`;
  return [
    { text: `${where}, see that every node is Ready, in the version that you expect`, command: 'kubectl get nodes' },
    {
      text: 'See that Flux has nothing left that is not ready',
      command: 'flux get all --all-namespaces --status-selector ready=false',
    },
    { text: 'Look for pods that are pending, or that restart', command: 'kubectl get pods --all-namespaces' },
    {
      text: "Run the apps' own tests, and let them work under their usual load. Go on only if nothing broke: Kubernetes cannot go back",
    },
  ];
}

/** The waves come round once for each minor version, so a name may be there several times. */
export function wavesOf(steps: readonly Step[]): Wave[] {
  const starts = [...steps.keys()].filter((index) => steps[index]?.wave !== steps[index - 1]?.wave);
  return starts.map((start, index) => {
    const end = starts[index + 1] ?? steps.length;
    const clusters = [...new Set(steps.slice(start, end).map(({ cluster }) => cluster))];
    const pause = end < steps.length ? pauseAfter(clusters) : [];
    return { name: steps[start]?.wave ?? 'unclassified', clusters, firstStep: start + 1, lastStep: end, pause };
  });
}
