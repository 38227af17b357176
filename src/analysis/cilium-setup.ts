import { isDefined } from '../util/collections.js';
import { listAt, valueAt } from '../util/records.js';
import type { ClusterManifests, Manifest } from './input/types.js';
import { numberAt, textAt } from './labels.js';

/** How Cilium is set up in one cluster. Whatever the files do not say is undefined. */
export interface CiliumSetup {
  /** The HelmRelease that installs it. */
  readonly release: Manifest | undefined;
  /** The object that `values` come from. */
  readonly origin: Manifest | undefined;
  /** In the form of the chart's values, wherever they were found. */
  readonly values: unknown;
  readonly version: string | undefined;
  /** The value of the label `io.cilium.k8s.policy.cluster` on its pods. */
  readonly name: string | undefined;
  readonly id: number | undefined;
  readonly maxConnectedClusters: number | undefined;
  /** Whether a peer without the cluster label is local only. */
  readonly defaultLocal: boolean | undefined;
  /** Cilium's names for the clusters that it connects to. */
  readonly peers: readonly string[] | undefined;
}

/** What the user may say of plain manifests that do not say it themselves. */
export interface Assumptions {
  /** Cilium's version, such as 1.19. */
  readonly cilium?: string;
  /** Cilium's name for the cluster. */
  readonly clusterName?: string;
  /** Clusters that are known from elsewhere to run some Cilium. */
  readonly ciliumIn?: ReadonlySet<string | undefined>;
}

/** The chart that a HelmRelease installs and its version, following `chartRef` where the source is at hand. */
export function chartOf(release: Manifest, manifests: readonly Manifest[]): { name?: string; version?: string } {
  const [inline, ref] = [valueAt(release.body, 'spec', 'chart', 'spec'), valueAt(release.body, 'spec', 'chartRef')];
  if (ref === undefined) return { name: textAt(inline, 'chart'), version: textAt(inline, 'version') };
  const [kind, name, namespace = release.namespace] = ['kind', 'name', 'namespace'].map((key) => textAt(ref, key));
  const source = manifests.find((each) => each.name === name && each.kind === kind && each.namespace === namespace);
  const spec = valueAt(source?.body, 'spec');
  return {
    name: textAt(spec, 'url')?.split('/').at(-1) ?? textAt(spec, 'chart'),
    version: textAt(spec, 'ref', 'tag') ?? textAt(spec, 'ref', 'semver') ?? textAt(spec, 'version'),
  };
}

export function isHelmRelease({ group, kind }: Manifest): boolean {
  return kind === 'HelmRelease' && group === 'helm.toolkit.fluxcd.io';
}

/** The agent's ConfigMap, as a dump or a rendered chart has it. */
function valuesOfConfig({ body }: Manifest): unknown {
  const setting = (key: string): string | undefined => textAt(body, 'data', key);
  return {
    cluster: { name: setting('cluster-name'), id: setting('cluster-id') },
    clustermesh: {
      maxConnectedClusters: setting('max-connected-clusters'),
      policyDefaultLocalCluster: setting('policy-default-local-cluster'),
    },
    policyAuditMode: setting('policy-audit-mode'),
    policyEnforcementMode: setting('enable-policy'),
    policyCIDRMatchMode: setting('policy-cidr-match-mode'),
    l7Proxy: setting('enable-l7-proxy'),
    ipam: { operator: { clusterPoolIPv4PodCIDRList: setting('cluster-pool-ipv4-cidr')?.split(' ') } },
  };
}

function peersIn(values: unknown): string[] | undefined {
  const clusters = valueAt(values, 'clustermesh', 'config', 'clusters');
  if (typeof clusters !== 'object' || clusters === null) return undefined;
  const list = listAt(values, 'clustermesh', 'config', 'clusters');
  return Array.isArray(clusters) ? list.map((each) => textAt(each, 'name')).filter(isDefined) : Object.keys(clusters);
}

/** A range that reaches upwards settles the default only if it starts where that is local. */
function minorOf(version: string = ''): number | undefined {
  const [, operator = '', digits] = /^(>=?|[\^~=])? *v?1\.(\d+)/.exec(version) ?? [];
  const minor = numberAt(digits);
  return /[>^]/.test(operator) && (minor ?? 0) < 19 ? undefined : minor;
}

function defaultLocalOf(version: string | undefined, values: unknown): boolean | undefined {
  const minor = minorOf(version);
  const setting = textAt(values, 'clustermesh', 'policyDefaultLocalCluster');
  // Before 1.18 the switch does not exist, whatever the values say.
  if (minor !== undefined && minor < 18) return false;
  if (setting !== undefined) return setting === 'true';
  return minor === undefined ? undefined : minor >= 19;
}

function usesCilium({ group, kind, name }: Manifest): boolean {
  return group === 'cilium.io' || (kind === 'DaemonSet' && name === 'cilium');
}

/** Undefined for a cluster that shows no sign of Cilium. What Flux applies counts for more than what was recorded. */
export function ciliumSetupOf(
  { name, manifests, facts }: ClusterManifests,
  assumed: Assumptions = {},
): CiliumSetup | undefined {
  const isCilium = (each: Manifest): boolean =>
    isHelmRelease(each) && (textAt(each.body, 'spec', 'chart', 'spec', 'chart') ?? each.name) === 'cilium';
  const release = manifests.find(isCilium);
  const config = manifests.find(({ kind, name }) => kind === 'ConfigMap' && name === 'cilium-config');
  const recorded = facts.get('cilium');
  // A generated tree says what its CNI is, and a stray Cilium object there does not change that.
  const isHinted =
    facts.size === 0 &&
    (assumed.ciliumIn?.has(name) || (config ?? assumed.cilium ?? assumed.clusterName ?? manifests.find(usesCilium)));
  if (!release && recorded === undefined && !isHinted) return undefined;

  const chartValues = valueAt(release?.body, 'spec', 'values') ?? valueAt(recorded, 'values');
  const values = config ? valuesOfConfig(config) : chartValues;
  const version = assumed.cilium ?? (release && chartOf(release, manifests).version) ?? textAt(recorded, 'version');
  return {
    release,
    origin: config ?? release,
    values,
    version,
    name: assumed.clusterName ?? textAt(values, 'cluster', 'name') ?? name,
    id: numberAt(values, 'cluster', 'id'),
    maxConnectedClusters: numberAt(values, 'clustermesh', 'maxConnectedClusters'),
    defaultLocal: defaultLocalOf(version, values),
    // The ConfigMap does not list them.
    peers: peersIn(chartValues),
  };
}
