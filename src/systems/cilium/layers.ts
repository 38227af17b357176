import type { ICiliumLoadBalancerIPPool } from '@kubernetes-models/cilium/cilium.io/v2/CiliumLoadBalancerIPPool';
import type { ICiliumL2AnnouncementPolicy } from '@kubernetes-models/cilium/cilium.io/v2alpha1/CiliumL2AnnouncementPolicy';
import type { Construct } from 'constructs';
import { CustomResource } from '../../emit/chart.js';
import { writeRelease } from '../../emit/helm.js';
import { drawFile, kustomizationName, type Layer, type LayerFile } from '../../emit/layer.js';
import { NEVER_PRUNED } from '../../emit/objects.js';
import { crdLayer } from '../../emit/upstream-crds.js';
import type { HelmProps } from '../../model/helm.js';
import { asList, sortedUnique, unlessEmpty } from '../../util/collections.js';
import { isOlderThan, type Installation } from './installation.js';
import { corednsFiles, MCS_CRDS, mcsCrdsOf, usesMcs } from './mcs.js';

const RELEASE_LAYER = { section: 'platform', name: 'cilium' } as const;

/** The operator registers Cilium's CRDs when it starts, so whatever uses them waits for the release's layer. */
export function crdsFrom({ install }: Installation): string | undefined {
  return install ? kustomizationName(RELEASE_LAYER) : undefined;
}

export function chartOf({ props }: Installation): Pick<HelmProps, 'repository' | 'chart' | 'version'> {
  const { repository = 'https://helm.cilium.io/', version = '' } = props;
  return { repository, chart: 'cilium', version: version.replace(/^v/, '') };
}

function releaseLayer(installation: Installation, values: unknown, crdLayers: readonly Layer[]): Layer {
  // The names are those of `helm install cilium -n kube-system`, so Flux finds that release and upgrades it in place.
  const metadata = { name: 'cilium', namespace: 'kube-system', annotations: NEVER_PRUNED };
  // Helm would wait for the mesh's address, which comes from a pool that in turn waits for this release.
  // Before 1.19 it would also wait for pods that need certificates, which a hook makes only after the wait.
  const disableWait = (installation.mesh ?? installation.pool[0] ?? isOlderThan(installation, 19)) ? true : undefined;
  const file = drawFile('cilium.yaml', { place: { at: installation } }, (scope) =>
    writeRelease(scope, metadata, chartOf(installation), {
      // A failed install is never retried, because Flux would uninstall the network in between.
      install: disableWait && { disableWait },
      upgrade: { disableWait, remediation: { retries: 3 } },
      rollback: disableWait && { disableWait },
      values,
    }),
  );
  // Waiting for the release itself would freeze every policy whenever an upgrade fails or the chart's host is down.
  const bringsMcs = usesMcs(installation) && !isOlderThan(installation, 19);
  const supplies = ['ciliumnetworkpolicies.cilium.io', ...(bringsMcs ? MCS_CRDS : [])];
  // The operator looks for other projects' CRDs only when it starts, which a change of its values makes it do.
  return { ...RELEASE_LAYER, files: [file], dependsOn: crdLayers.map(kustomizationName), supplies, decrypts: false };
}

function writePool(scope: Construct, installation: Installation): void {
  const metadata = { name: 'load-balancers' };
  const spec: ICiliumLoadBalancerIPPool['spec'] = { blocks: installation.pool.map(({ text }) => ({ cidr: text })) };
  const apiVersion = isOlderThan(installation, 18) ? 'cilium.io/v2alpha1' : 'cilium.io/v2';
  new CustomResource(scope, { apiVersion, kind: 'CiliumLoadBalancerIPPool', metadata, spec });

  const { announce, interfaces } = installation.props.loadBalancer ?? {};
  if (announce !== 'l2') return;
  new CustomResource(scope, {
    apiVersion: 'cilium.io/v2alpha1',
    kind: 'CiliumL2AnnouncementPolicy',
    metadata,
    spec: { loadBalancerIPs: true, interfaces: unlessEmpty(sortedUnique(asList(interfaces))) },
  } satisfies ICiliumL2AnnouncementPolicy);
}

function configLayers(installation: Installation): Layer[] {
  const place = { at: installation, prop: ['loadBalancer'] };
  const pool = (): LayerFile => drawFile('load-balancers.yaml', { place }, (scope) => writePool(scope, installation));
  const files = [...(installation.pool.length > 0 ? [pool()] : []), ...corednsFiles(installation)];
  const dependsOn = asList(crdsFrom(installation));
  return files.length > 0 ? [{ section: 'platform', name: 'cilium-config', files, dependsOn, decrypts: false }] : [];
}

export function layersOf(installation: Installation, values: unknown): Layer[] {
  const crdLayers = asList(mcsCrdsOf(installation)).map((crds) => crdLayer(crds, { at: installation }));
  const release = installation.install ? [releaseLayer(installation, values, crdLayers)] : [];
  return [...crdLayers, ...release, ...configLayers(installation)];
}
