import { MIB } from '../../model/schema/quantity.js';
import { countNodes } from '../../plan/nodes.js';
import type { Reservation, Sizing } from '../../plan/sizing.js';
import type { Plan } from '../../plan/types.js';
import type { Setup } from './setup.js';

/** What kubeadm requests. Only etcd asks for memory, though the API server takes far more. */
const STATIC_PODS: readonly Reservation[] = [
  { what: 'kube-apiserver', pods: 1, cpu: 0.25, memory: 0 },
  { what: 'kube-controller-manager', pods: 1, cpu: 0.2, memory: 0 },
  { what: 'kube-scheduler', pods: 1, cpu: 0.1, memory: 0 },
  { what: 'etcd', pods: 1, cpu: 0.1, memory: 100 * MIB },
];

const KUBE_VIP: Reservation = { what: 'kube-vip', pods: 1, cpu: 0, memory: 0 };
const KUBE_PROXY: Reservation = { what: 'kube-proxy', pods: 1, cpu: 0, memory: 0 };
const COREDNS: Reservation = { what: 'CoreDNS', pods: 2, cpu: 0.2, memory: 140 * MIB };

export function sizingOf({ cluster, carrier, nodes: listed }: Setup, { platforms }: Plan): Sizing {
  const nodes = [...listed, ...cluster.nodes.filter(({ isPool }) => isPool)];
  const members = nodes.filter(({ isControlPlane }) => isControlPlane);
  const onMembers = carrier === 'kubeVip' ? [...STATIC_PODS, KUBE_VIP] : STATIC_PODS;
  const proxied = platforms.get(cluster)?.replacesKubeProxy ? [] : nodes;
  return {
    quorums: [{ name: 'etcd', members: countNodes(members), nodes: members }],
    reservations: [
      ...members.flatMap((node) => onMembers.map((pod) => ({ ...pod, node }))),
      ...proxied.map((node) => ({ ...KUBE_PROXY, node })),
      COREDNS,
    ],
  };
}
