const CLUSTER_SCOPED = new Map<string, RegExp>([
  ['', /^(?:Namespace|Node|PersistentVolume|ComponentStatus)$/],
  ['admissionregistration.k8s.io', /./],
  ['apiextensions.k8s.io', /./],
  ['apiregistration.k8s.io', /./],
  ['cert-manager.io', /^ClusterIssuer$/],
  ['certificates.k8s.io', /^(?:CertificateSigningRequest|ClusterTrustBundle)$/],
  [
    'cilium.io',
    /^Cilium(?:Clusterwide|BGP|CIDRGroup|EgressGateway|EndpointSlice|ExternalWorkload|Identity|L2Announcement|LoadBalancerIPPool|Node$|PodIPPool)/,
  ],
  ['crd.antrea.io', /^(?:Cluster|Tier$|Egress$)/],
  ...['crd.projectcalico.org', 'projectcalico.org'].map(
    (group) =>
      [group, /^(?:(?:Staged)?Global|BGP|Cluster|Felix|HostEndpoint|IP|KubeControllers|Profile|Tier)/] as const,
  ),
  ['external-secrets.io', /^Cluster/],
  ['flowcontrol.apiserver.k8s.io', /./],
  ['gateway.networking.k8s.io', /^GatewayClass$/],
  ['kyverno.io', /^Cluster/],
  ['networking.k8s.io', /^(?:IngressClass|IPAddress|ServiceCIDR)$/],
  ['node.k8s.io', /./],
  ['policy', /^PodSecurityPolicy$/],
  ['policy.networking.k8s.io', /./],
  ['rbac.authorization.k8s.io', /^Cluster/],
  ['resource.k8s.io', /^(?:DeviceClass|ResourceSlice)$/],
  ['scheduling.k8s.io', /^PriorityClass$/],
  ['snapshot.storage.k8s.io', /^VolumeSnapshot(?:Class|Content)$/],
  ['storage.k8s.io', /^(?!CSIStorageCapacity$)/],
]);

/** An unknown kind counts as namespaced, as most are. */
export function isClusterScoped(group: string, kind: string): boolean {
  return CLUSTER_SCOPED.get(group)?.test(kind) ?? false;
}

const WORKLOAD =
  /^(?:Pod|Deployment|DeploymentConfig|StatefulSet|DaemonSet|ReplicaSet|ReplicationController|Job|CronJob|Rollout)$/;

export function isPolicyKind(kind: string): boolean {
  return /^[A-Za-z]*NetworkPolicy$|^(?:AuthorizationPolicy|CiliumCIDRGroup)$/.test(kind);
}

/** Whether losing or misreading an object of this kind changes who can reach whom. */
export function bearsOnFlows(kind: string): boolean {
  return WORKLOAD.test(kind) || isPolicyKind(kind) || /^(?:Namespace|Service|ServiceExport|Submariner)$/.test(kind);
}
