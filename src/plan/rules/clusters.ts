import type { Check } from '../../diagnostics/rule.js';
import { quote } from '../../diagnostics/wording.js';
import { duplicates } from '../../util/collections.js';
import type { Plan } from '../types.js';

export const oldKubernetes: Check<Plan> = {
  code: 'old-kubernetes',
  severity: 'warning',
  waivable: true,
  why: 'The trees use fields that came with Flux 2.5, which needs Kubernetes 1.30.',
  example: { source: `cluster({ name: 'lab', kubernetes: '1.29.8' })`, fix: ['1.29.8', '1.30.4'] },
  check: ({ clusters }) =>
    clusters
      .filter(({ kubernetesMinor }) => kubernetesMinor < 30)
      .map((cluster) => ({
        at: cluster,
        prop: ['kubernetes'],
        message: `The cluster ${quote(cluster.name)} runs Kubernetes ${cluster.props.kubernetes}, on which Flux 2.5 is not supported.`,
        hint: 'Upgrade it to 1.30 or later.',
      })),
};

export const severalMeshes: Check<Plan> = {
  code: 'several-meshes',
  severity: 'error',
  why: 'A cluster has one identity and one list of peers, so it can be in one mesh only.',
  example: {
    source: `const north = cluster({ name: 'north', site: 'paris', kubernetes: '1.34.3', podCidr: '10.3.0.0/16',
  cni: cilium({ install: false }) })
clusterMesh({ name: 'second', members: [
  { cluster: north, id: 3, address: '192.0.2.33' },
  { cluster: east, id: 1, address: '192.0.2.17' },
] })`,
    fix: [`  { cluster: east, id: 1, address: '192.0.2.17' },\n`, ''],
  },
  *check({ meshes }) {
    const memberships = meshes.flatMap((mesh) => mesh.members.map((cluster) => ({ mesh, cluster })));
    for (const [first, { mesh, cluster }] of duplicates(memberships, (membership) => membership.cluster)) {
      const message = `The cluster ${quote(cluster.name)} is in both ${quote(first.mesh.name)} and ${quote(mesh.name)}.`;
      const hint = 'Take the cluster out of one of them, or join the two meshes into one.';
      yield { at: mesh, prop: ['members'], other: first.mesh, otherProp: ['members'], message, hint };
    }
  },
};
