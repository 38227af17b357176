import type { Contribution, System } from '../../emit/system.js';
import type { Cluster, Plan } from '../../plan/types.js';
import { groupBy, sortedBy } from '../../util/collections.js';
import { brokerLayer, operatorLayer } from './layers.js';
import { resolveSubmariner, type SubmarinerMesh } from './resolve.js';

function contribution(cluster: Cluster, meshes: readonly SubmarinerMesh[], plan: Plan): Contribution | undefined {
  // A second mesh in one place is reported as such, and would only clash again here.
  const byNamespace = groupBy(
    meshes.filter(({ broker }) => broker === cluster),
    ({ brokerNamespace }) => brokerNamespace,
  );
  const brokered = sortedBy(byNamespace, ([namespace]) => namespace).map(([, [first]]) => first);
  const mesh = meshes.find(({ members }) => members.includes(cluster));
  const member = mesh?.entries.find((each) => each.cluster === cluster);
  if (!member && brokered.length === 0) return undefined;
  return {
    layers: [
      ...(brokered.length > 0 ? [brokerLayer(brokered, plan.meshOf.has(cluster))] : []),
      ...(mesh && member ? [operatorLayer(mesh, member)] : []),
    ],
    bootstrapFiles: {},
    facts: {},
    stepsBeforeFlux: [],
    stepsAfterFlux: [],
  };
}

export const submarinerSystem: System = {
  title: 'Submariner',
  rules: [],
  expand(source, places, report) {
    const meshes = resolveSubmariner(source, places, report);
    return {
      meshes,
      check() {},
      contribute: (cluster, plan) => contribution(cluster, meshes, plan),
    };
  },
};
