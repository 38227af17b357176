import type { Outage } from '../../analysis/diff/rollout.js';

const CAUSES: Readonly<Record<Outage['cause'], { readonly what: string; readonly split: string }>> = {
  labels: {
    what: 'The labels that its policies go by change',
    split:
      'first let the policies at both ends admit the old and the new labels, then change the labels, then remove the old rules',
  },
  port: {
    what: 'Its port changes',
    split: 'first serve and allow the new port beside the old one, then switch the caller, then remove the old port',
  },
  move: {
    what: 'The callee moves to another cluster',
    split: 'first run the callee in both clusters, then take it out of the old one',
  },
};

const MOMENTS: Readonly<Record<Outage['first'], string>> = {
  caller: 'only the caller has applied the change',
  callee: 'only the callee has applied the change',
  either: 'only one side has applied the change, whichever is first',
};

export function adviceOn({ cause, first }: Outage): { message: string; hint: string } {
  const moment =
    cause === 'move' ? 'the old cluster has applied the change and the new one or the caller has not' : MOMENTS[first];
  return {
    message: `${CAUSES[cause].what}, so the call breaks while ${moment}.`,
    hint: `Split the change, and let Flux apply each part everywhere before the next: ${CAUSES[cause].split}.`,
  };
}
