// Reads the chart's values off the compiler's output, so that Helm is not charged for deriving callers or addresses.
import type { k8s } from 'cdk8s-plus-28';
import { groupBy } from '../../src/util/collections.js';
import type { Manifest } from '../tree.js';

interface Kinds {
  readonly Deployment: k8s.KubeDeploymentProps;
  readonly LimitRange: k8s.KubeLimitRangeProps;
  readonly NetworkPolicy: k8s.KubeNetworkPolicyProps;
  readonly ResourceQuota: k8s.KubeResourceQuotaProps;
  readonly RoleBinding: k8s.KubeRoleBindingProps;
  readonly Service: {
    readonly spec: { readonly loadBalancerIP: string; readonly loadBalancerSourceRanges?: string[] };
  };
}

type PeerValues = { readonly cidr: string } | { readonly namespace?: string; readonly name?: string };

interface AppValues {
  readonly name: string;
  readonly image?: string;
  readonly replicas?: number;
  readonly resources?: k8s.ResourceRequirements;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly callers?: readonly PeerValues[];
  readonly callees?: readonly PeerValues[];
  readonly loadBalancer?: { readonly address: string; readonly sourceRanges?: readonly string[] };
}

interface NamespaceValues {
  readonly name: string;
  readonly podSecurity?: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly quota?: Readonly<Record<string, k8s.Quantity>>;
  readonly defaultRequests?: Readonly<Record<string, k8s.Quantity>>;
  /** The groups that have each role. */
  readonly roles: Readonly<Record<string, readonly string[] | undefined>>;
  readonly apps: readonly AppValues[];
}

export interface ClusterValues {
  readonly namespaces: readonly NamespaceValues[];
}

const POD_SECURITY = 'pod-security.kubernetes.io/';

function ofKind<Kind extends keyof Kinds>(objects: readonly Manifest[], kind: Kind): (Manifest & Kinds[Kind])[] {
  return objects.filter((object): object is Manifest & Kinds[Kind] => object.kind === kind);
}

function peerValues({ ipBlock, namespaceSelector, podSelector }: k8s.NetworkPolicyPeer): PeerValues {
  if (ipBlock) return { cidr: ipBlock.cidr };
  return {
    namespace: namespaceSelector?.matchLabels?.['kubernetes.io/metadata.name'],
    name: podSelector?.matchLabels?.['app.kubernetes.io/name'],
  };
}

function appValues({ metadata, spec }: Manifest & Kinds['Deployment'], neighbours: readonly Manifest[]): AppValues {
  const { name } = metadata;
  const container = spec?.template.spec?.containers[0];
  const policy = ofKind(neighbours, 'NetworkPolicy').find((each) => each.metadata.name === `app-${name}`)?.spec;
  const external = ofKind(neighbours, 'Service').find((each) => each.metadata.name === `${name}-external`)?.spec;
  return {
    name,
    image: container?.image,
    replicas: spec?.replicas,
    resources: container?.resources,
    env: Object.fromEntries((container?.env ?? []).map((variable) => [variable.name, variable.value])),
    callers: policy?.ingress?.flatMap(({ from = [] }) => from.map(peerValues)),
    callees: policy?.egress?.flatMap(({ to = [] }) => to.map(peerValues)),
    loadBalancer: external && { address: external.loadBalancerIP, sourceRanges: external.loadBalancerSourceRanges },
  };
}

function namespaceValues({ metadata: { name, labels = {} } }: Manifest, objects: readonly Manifest[]): NamespaceValues {
  const bindings = ofKind(objects, 'RoleBinding');
  return {
    name,
    podSecurity: labels[`${POD_SECURITY}enforce`],
    labels: Object.fromEntries(Object.entries(labels).filter(([key]) => !key.startsWith(POD_SECURITY))),
    quota: ofKind(objects, 'ResourceQuota')[0]?.spec?.hard,
    defaultRequests: ofKind(objects, 'LimitRange')[0]?.spec?.limits[0]?.defaultRequest,
    roles: Object.fromEntries(
      bindings.map(({ roleRef, subjects }) => [roleRef.name, subjects?.map((each) => each.name)]),
    ),
    apps: ofKind(objects, 'Deployment').map((deployment) => appValues(deployment, objects)),
  };
}

export function valuesOf(objects: readonly Manifest[]): ClusterValues {
  const byNamespace = groupBy(objects, ({ metadata }) => metadata.namespace);
  const namespaces = objects.filter(({ kind }) => kind === 'Namespace');
  return { namespaces: namespaces.map((each) => namespaceValues(each, byNamespace.get(each.metadata.name) ?? [])) };
}
