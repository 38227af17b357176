// Short ways to write manifests. A policy's `spec` is YAML, without its outer braces.

export type Labels = Record<string, string>;

export interface PodOptions {
  /** By default, `app` with the workload's name. */
  readonly labels?: Labels;
  readonly ports?: readonly { name?: string; containerPort: number; protocol?: string }[];
  readonly spec?: object;
}

export function metadataOf(path: string): { namespace: string; name: string } {
  const [namespace, name] = path.split('/');
  return { namespace, name };
}

export function template(path: string, { labels = { app: metadataOf(path).name }, ports, spec }: PodOptions = {}) {
  return { metadata: { labels }, spec: { containers: [{ name: 'main', ports }], ...spec } };
}

export function deployment(path: string, options?: PodOptions): object {
  const spec = { template: template(path, options) };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: metadataOf(path), spec };
}

export function pod(path: string, options?: PodOptions, ...ownerReferences: readonly object[]): object {
  const { metadata, spec } = template(path, options);
  return { apiVersion: 'v1', kind: 'Pod', metadata: { ...metadataOf(path), ...metadata, ownerReferences }, spec };
}

export function controller(name: string, kind: string = 'ReplicaSet'): object {
  return { kind, name, controller: true };
}

export function namespace(name: string, labels: Labels = {}): object {
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } };
}

export function service(path: string, spec: object, metadata: object = {}): object {
  return { apiVersion: 'v1', kind: 'Service', metadata: { ...metadataOf(path), ...metadata }, spec };
}

export function cidrGroup(name: string, externalCIDRs: readonly string[], labels: Labels = {}): object {
  return { apiVersion: 'cilium.io/v2', kind: 'CiliumCIDRGroup', metadata: { name, labels }, spec: { externalCIDRs } };
}

export function helmRelease(chart: string, version: string | undefined, values: object = {}): object {
  return {
    apiVersion: 'helm.toolkit.fluxcd.io/v2',
    kind: 'HelmRelease',
    metadata: { namespace: 'kube-system', name: chart },
    spec: { chart: { spec: { chart, version } }, values },
  };
}

export function ciliumConfig(data: Labels): object {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: metadataOf('kube-system/cilium-config'), data };
}

function policy(apiVersion: string, kind: string, metadata: object, spec: string | readonly string[]): string {
  const body = typeof spec === 'string' ? `spec: {${spec}}` : `specs: [${spec.map((each) => `{${each}}`).join(', ')}]`;
  return `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: ${JSON.stringify(metadata)}\n${body}`;
}

export function knp(spec: string, path: string = 'shop/plain'): string {
  return policy('networking.k8s.io/v1', 'NetworkPolicy', metadataOf(path), spec);
}

/** A list is written as `specs`. */
export function cnp(spec: string | readonly string[], path: string = 'shop/cilium'): string {
  return policy('cilium.io/v2', 'CiliumNetworkPolicy', metadataOf(path), spec);
}

export function ccnp(spec: string | readonly string[], name: string = 'wide'): string {
  return policy('cilium.io/v2', 'CiliumClusterwideNetworkPolicy', { name }, spec);
}

/** The cast of most tables. Their policies are on `shop/db`. */
export const SHOP: readonly object[] = [
  namespace('shop', { team: 'sales' }),
  namespace('ops', { team: 'ops' }),
  deployment('shop/db', {
    ports: [
      { name: 'sql', containerPort: 5432 },
      { name: 'gossip', containerPort: 7946, protocol: 'UDP' },
    ],
  }),
  deployment('shop/api', { labels: { app: 'api', tier: 'back' }, ports: [{ name: 'http', containerPort: 9090 }] }),
  deployment('shop/web', {
    labels: { app: 'web', tier: 'front' },
    ports: [{ name: 'http', containerPort: 8080 }],
    spec: { serviceAccountName: 'storefront' },
  }),
  deployment('ops/probe'),
  deployment('ops/web', { spec: { serviceAccountName: 'storefront' } }),
];

export const OTHER_PODS = ['ops/probe', 'ops/web', 'shop/api', 'shop/web'];
export const NODES = ['entity:host', 'entity:kube-apiserver', 'entity:remote-node'];

/** Every peer of `shop/db`, without Cilium and with it. */
export const ANYONE = ['cidr:0.0.0.0/0', ...OTHER_PODS];
export const ANYONE_ON_CILIUM = ['entity:world', ...NODES, ...OTHER_PODS];

export const DB = 'podSelector: {matchLabels: {app: db}}';
export const DB_ENDPOINT = 'endpointSelector: {matchLabels: {app: db}}';

/** A Cilium rule's `toPorts`, for one TCP port. */
export function tcp(port: number | string, rules?: string): string {
  return `toPorts: [{ports: [{port: "${port}", protocol: TCP}]${rules === undefined ? '' : `, rules: {${rules}}`}}]`;
}
