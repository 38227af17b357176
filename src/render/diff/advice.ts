import type { Outage } from '../../analysis/diff/rollout.js';

const CAUSES: Readonly<Record<Outage['cause'], { readonly what: string; readonly split: string }>> = {
  labels: {
    what: 'The labels that the policies go by change',
    split:
      'first let the policies at both ends admit the old and the new labels, then change the labels, then remove the old rules',
  },
  port: {
    what: 'The port changes, or the requests that it allows',
    split: 'first serve and allow the new beside the old, then switch the caller, then remove the old',
  },
  service: {
    what: "The number or the name of the Service's port changes",
    split: 'first add the new port to the Service beside the old one, then switch the caller, then remove the old port',
  },
  mesh: {
    what: 'The mesh changes its kind, broker, transport, ranges or way of finding Services',
    split: 'first run the callee in the cluster of each caller, then change the mesh, then share it again',
  },
  move: {
    what: 'The call goes to the same app in another cluster or namespace',
    split: 'first run the callee in both places and allow both, then take the old one away',
  },
};

const MOMENTS: Readonly<Record<Outage['first'], string>> = {
  caller: 'only the caller has applied the change',
  callee: 'only the callee has applied the change',
  either: 'only one side has applied the change, whichever is first',
};

export function adviceOn({ cause, first }: Outage): { message: string; hint: string } {
  const moment =
    cause === 'move' ? 'the old place has applied the change and the new one or the caller has not' : MOMENTS[first];
  return {
    message: `${CAUSES[cause].what}, so the call breaks while ${moment}.`,
    hint: `Split the change, and let Flux apply each part everywhere before the next: ${CAUSES[cause].split}.`,
  };
}
