import { quote } from '../../../diagnostics/wording.js';
import { meshThatWouldWork } from '../../../plan/mesh-advice.js';
import { declaresCilium } from '../../../plan/topology.js';
import { readBareScalar } from '../../../tree/go-scalars.js';
import { exampleMesh, placeOf, type SubmarinerCheck } from './input.js';

const unsupportedCni: SubmarinerCheck = {
  code: 'unsupported-cni',
  severity: 'error',
  waivable: true,
  why: "Submariner does not support Cilium. It needs kube-proxy's iptables rules, and users report that only the pods on the gateway node get through.",
  example: exampleMesh({ members: `[north, { cluster: south, cni: 'cilium' }]`, fix: [`'cilium'`, `'calico'`] }),
  *check({ mesh }) {
    const withCilium = mesh.entries.filter(({ cluster, cni }) => declaresCilium(cluster) || cni === 'cilium');
    // The advice goes by what the clusters themselves declare.
    const hint = withCilium.every(({ cluster }) => declaresCilium(cluster))
      ? meshThatWouldWork(mesh.members)
      : 'Take it out of the mesh. Clusters that all declare cni: cilium({ … }) can be joined by clusterMesh().';
    for (const member of withCilium) {
      const message = `${quote(member.cluster.name)} runs Cilium, which Submariner does not support.`;
      const place = placeOf(mesh, member, declaresCilium(member.cluster) ? 'cluster' : 'cni');
      yield { ...place, other: member.cluster, otherProp: ['cni'], message, hint };
    }
  },
};

const cniIgnoresPolicy: SubmarinerCheck = {
  code: 'cni-ignores-policy',
  severity: 'warning',
  waivable: true,
  why: 'Flannel accepts every NetworkPolicy and enforces none, so every pod of the mesh could reach whatever the tunnels carry to that cluster. Waive it if something else enforces them, as on k3s.',
  example: exampleMesh({ members: `[north, { cluster: south, cni: 'flannel' }]`, fix: [`'flannel'`, `'canal'`] }),
  check: ({ mesh }) =>
    mesh.entries
      .filter(({ cni }) => cni === 'flannel')
      .map((member) => ({
        ...placeOf(mesh, member, 'cni'),
        other: member.cluster,
        message: `${quote(member.cluster.name)} runs Flannel, which enforces no NetworkPolicy.`,
        hint: 'Run Canal there, or a policy controller beside Flannel and waive this.',
      })),
};

/** Helm reads a rendered chart as YAML 1.1, which has these beside `true` and `false`. */
const BOOLEAN_WORDS = /^(y|n|yes|no|on|off)$/;

const clusterIdNotText: SubmarinerCheck = {
  code: 'cluster-id-not-text',
  severity: 'error',
  why: "Submariner's chart writes a member's id without quotes. One that YAML reads as a number, a boolean or null is refused by the API server, or lost.",
  example: exampleMesh({ members: `[north, { cluster: south, clusterId: '042' }]`, fix: [`'042'`, `'c042'`] }),
  check: ({ mesh }) =>
    mesh.entries
      .filter(({ id }) => BOOLEAN_WORDS.test(id) || readBareScalar(id) !== id)
      .map((member) => ({
        ...placeOf(mesh, member, 'clusterId'),
        message: `The cluster id ${quote(member.id)} would not stay text in Submariner's chart.`,
        hint: `List the member as { cluster: '${member.cluster.name}', clusterId: 'cluster-${member.id}' }.`,
      })),
};

const noStandbyGateway: SubmarinerCheck = {
  code: 'no-standby-gateway',
  severity: 'warning',
  waivable: true,
  why: "All of a cluster's traffic with the others passes through one gateway node. With no second one to take over, draining or losing it cuts the cluster off.",
  example: exampleMesh({
    members: `[north, { cluster: south, gateways: ['edge-1'] }]`,
    fix: [`'edge-1'`, `'edge-1', 'edge-2'`],
  }),
  check: ({ mesh }) =>
    mesh.entries
      .filter(({ gateways }) => gateways.length === 1)
      .map((member) => ({
        ...placeOf(mesh, member, 'gateways'),
        other: member.cluster,
        message: `${quote(member.cluster.name)} has one gateway node, ${quote(member.gateways[0]?.node)}, and no standby.`,
        hint: 'Add a second node to gateways.',
      })),
};

export const memberChecks: readonly SubmarinerCheck[] = [
  clusterIdNotText,
  cniIgnoresPolicy,
  noStandbyGateway,
  unsupportedCni,
];
