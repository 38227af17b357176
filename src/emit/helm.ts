import type { IHelmRelease, IHelmReleaseSpec } from '@kubernetes-models/flux-cd/helm.toolkit.fluxcd.io/v2';
import type { IHelmRepository, IOCIRepository } from '@kubernetes-models/flux-cd/source.toolkit.fluxcd.io/v1';
import type { Construct } from 'constructs';
import type { Labels } from '../model/common.js';
import { isHandle } from '../model/handle.js';
import type { HelmProps } from '../model/helm.js';
import { isOptionBag } from '../model/schema/builders.js';
import { unlessEmpty } from '../util/collections.js';
import { mapValues } from '../util/records.js';
import { CustomResource } from './chart.js';
import type { TextOf } from './workload/containers.js';

type ChartProps = Pick<HelmProps, 'repository' | 'chart' | 'version' | 'credentialsSecret'>;

/** The source and the HelmRelease share it. */
interface ReleaseMetadata {
  readonly name: string;
  readonly namespace: string;
  readonly annotations?: Labels;
}

const EXACT_VERSION = /^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$/;
const SOURCES = 'source.toolkit.fluxcd.io/v1';

export function ociUrl({ repository, chart }: ChartProps): string | undefined {
  return repository.startsWith('oci://') ? `${repository.replace(/\/+$/, '')}/${chart}` : undefined;
}

/** Returns the fields with which a HelmRelease refers to the source. */
function writeSource(scope: Construct, metadata: ReleaseMetadata, props: ChartProps): Partial<IHelmReleaseSpec> {
  const { repository, chart, version, credentialsSecret } = props;
  const common = {
    interval: '1h',
    secretRef: credentialsSecret === undefined ? undefined : { name: credentialsSecret },
  };
  const url = ociUrl(props);
  if (url === undefined) {
    const spec = { ...common, url: repository };
    new CustomResource(scope, {
      apiVersion: SOURCES,
      kind: 'HelmRepository',
      metadata,
      spec,
    } satisfies IHelmRepository);
    return { chart: { spec: { chart, version, sourceRef: { kind: 'HelmRepository', name: metadata.name } } } };
  }
  const spec: IOCIRepository['spec'] = {
    ...common,
    url,
    // A tag cannot hold "+", so Helm pushes it as "_".
    ref: EXACT_VERSION.test(version) ? { tag: version.replaceAll('+', '_') } : { semver: version },
    // A signed chart has a second layer, which may come first.
    layerSelector: { mediaType: 'application/vnd.cncf.helm.chart.content.v1.tar+gzip', operation: 'copy' },
  };
  new CustomResource(scope, { apiVersion: SOURCES, kind: 'OCIRepository', metadata, spec } satisfies IOCIRepository);
  return { chartRef: { kind: 'OCIRepository', name: metadata.name } };
}

/** The model's type for values has no room for `null` or for a readonly list. */
type ReleaseSettings = Partial<Omit<IHelmReleaseSpec, 'values'>> & { readonly values?: unknown };

/** Writes a release and its source. The three fields by which Helm finds a release never rest on a default. */
export function writeRelease(
  scope: Construct,
  metadata: ReleaseMetadata,
  chart: ChartProps,
  settings: ReleaseSettings,
): void {
  const { name, namespace } = metadata;
  const spec: IHelmReleaseSpec = {
    interval: '10m',
    releaseName: name,
    targetNamespace: namespace,
    storageNamespace: namespace,
    ...writeSource(scope, metadata, chart),
    ...(settings as Partial<IHelmReleaseSpec>),
  };
  const apiVersion = 'helm.toolkit.fluxcd.io/v2';
  new CustomResource(scope, { apiVersion, kind: 'HelmRelease', metadata, spec } satisfies IHelmRelease);
}

function withTexts(value: unknown, textOf: TextOf): unknown {
  if (isHandle(value, 'text', 'address')) return textOf(value);
  if (Array.isArray(value)) return value.map((item) => withTexts(item, textOf));
  return isOptionBag(value) ? mapValues(value, (item) => withTexts(item, textOf)) : value;
}

export function writeHelmApp(scope: Construct, metadata: ReleaseMetadata, helm: HelmProps, textOf: TextOf): void {
  writeRelease(scope, metadata, helm, {
    releaseName: helm.releaseName ?? metadata.name,
    // Without end, or a first install that is early for its Secret or its CRDs would stay failed once they come.
    install: { remediation: { retries: -1 } },
    upgrade: { remediation: { retries: 3 }, crds: helm.upgradeCrds ? 'CreateReplace' : undefined },
    values: withTexts(helm.values, textOf),
    valuesFrom: unlessEmpty(helm.valuesFrom),
  });
}
