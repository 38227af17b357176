// Two members of a cluster set, written by hand: `a/shop/web` calls `b/shop/pay`, whose Service maps 80 to 8080.
import { deployment, helmRelease, metadataOf, service } from '../manifests.js';

export const BROKER = { server: '192.0.2.1:6443', namespace: 'broker' };

export interface Ranges {
  readonly pods: string;
  readonly services: string;
}

/** Under Globalnet every cluster has the same ranges of its own. */
export function settingsOf(index: number, isGlobalnet: boolean): Record<string, string> {
  return isGlobalnet
    ? { clusterCidr: '10.244.0.0/16', serviceCidr: '10.96.0.0/16', globalCidr: `242.${index}.0.0/16` }
    : { clusterCidr: `10.${index}.0.0/16`, serviceCidr: `10.10${index}.0.0/16` };
}

/** As the other members see them. */
export function rangesOf(index: number, isGlobalnet: boolean): Ranges {
  const { clusterCidr, serviceCidr, globalCidr } = settingsOf(index, isGlobalnet);
  return { pods: globalCidr ?? clusterCidr, services: globalCidr ?? serviceCidr };
}

export function operator(submariner: object, broker: object = BROKER): object {
  return helmRelease('submariner-operator', '0.19.0', { broker, submariner });
}

export function serviceExport(path: string): object {
  return { apiVersion: 'multicluster.x-k8s.io/v1alpha1', kind: 'ServiceExport', metadata: metadataOf(path) };
}

export function front(path: string, port: number, targetPort: number | string, spec: object = {}): object {
  return service(path, { selector: { app: metadataOf(path).name }, ports: [{ port, targetPort }], ...spec });
}

export function policy(path: string, spec: object): object {
  return { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', metadata: metadataOf(path), spec };
}

function half(side: 'from' | 'to', path: string, cidrs: string | readonly string[], ports: readonly number[]): object {
  const rule = {
    [side]: [cidrs].flat().map((cidr) => ({ ipBlock: { cidr } })),
    ports: ports.map((port) => ({ port })),
  };
  const [key, type] = side === 'to' ? ['egress', 'Egress'] : ['ingress', 'Ingress'];
  const podSelector = { matchLabels: { app: metadataOf(path).name } };
  return policy(`${path}-${key}`, { podSelector, policyTypes: [type], [key]: [rule] });
}

export function sends(path: string, cidrs: string | readonly string[], ...ports: readonly number[]): object {
  return half('to', path, cidrs, ports);
}

export function admits(path: string, cidrs: string | readonly string[], ...ports: readonly number[]): object {
  return half('from', path, cidrs, ports);
}

const DENY = policy('shop/deny', {
  podSelector: {},
  policyTypes: ['Ingress', 'Egress'],
  egress: [
    {
      to: [{ namespaceSelector: {}, podSelector: { matchLabels: { 'k8s-app': 'kube-dns' } } }],
      ports: [{ protocol: 'UDP', port: 53 }],
    },
  ],
});

export interface Parts {
  readonly isGlobalnet?: boolean;
  /** Each takes the place of the right objects. */
  readonly egress?: readonly object[];
  readonly ingress?: readonly object[];
  readonly offer?: readonly object[];
  readonly operators?: readonly [object, object];
}

export function pair({ isGlobalnet = false, egress, ingress, offer, operators }: Parts = {}): Record<string, object[]> {
  const [a, b] = operators ?? [1, 2].map((index) => operator(settingsOf(index, isGlobalnet)));
  return {
    a: [
      a,
      DENY,
      deployment('shop/web'),
      deployment('shop/cart'),
      ...(egress ?? [sends('shop/web', rangesOf(2, isGlobalnet).services, 80)]),
    ],
    b: [
      b,
      DENY,
      deployment('shop/pay', { ports: [{ name: 'http', containerPort: 8080 }] }),
      deployment('shop/db', { ports: [{ containerPort: 5432 }] }),
      ...(offer ?? [front('shop/pay', 80, 8080), serviceExport('shop/pay')]),
      ...(ingress ?? [admits('shop/pay', rangesOf(1, isGlobalnet).pods, 8080)]),
    ],
  };
}
