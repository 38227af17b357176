import type { IKustomization } from '@kubernetes-models/flux-cd/kustomize.toolkit.fluxcd.io/v1';
import type { IGitRepository } from '@kubernetes-models/flux-cd/source.toolkit.fluxcd.io/v1';
import type { Place } from '../plan/types.js';
import { shellWord } from '../util/shell.js';
import { commands } from './bootstrap/markdown.js';
import { CustomResource } from './chart.js';
import { FLUX_NAMESPACE } from './flux.js';
import { drawFile, type Layer } from './layer.js';

/** CRDs that no chart installs, where their makers keep them. */
export interface UpstreamCrds {
  /** Of the layer, and of its objects. */
  readonly name: string;
  readonly repository: string;
  readonly tag: string;
  readonly folder: string;
  /** Those that others wait for. */
  readonly crds: readonly string[];
}

export function crdLayer({ name, repository, tag, folder, crds }: UpstreamCrds, place: Place): Layer {
  const metadata = { name, namespace: FLUX_NAMESPACE };
  const file = drawFile('crds.yaml', { place }, (scope) => {
    new CustomResource(scope, {
      apiVersion: 'source.toolkit.fluxcd.io/v1',
      kind: 'GitRepository',
      metadata,
      spec: { interval: '24h', url: repository, ref: { tag }, ignore: `/*\n!/${folder.split('/')[0]}\n` },
    } satisfies IGitRepository);
    new CustomResource(scope, {
      apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
      kind: 'Kustomization',
      metadata,
      spec: {
        interval: '1h',
        retryInterval: '1m',
        sourceRef: { kind: 'GitRepository', name },
        path: `./${folder}`,
        // Deleting a CRD deletes every object of its kind.
        prune: false,
        deletionPolicy: 'Orphan',
      },
    } satisfies IKustomization);
  });
  // Its dependants wait for the CRDs themselves, so an unreachable repository holds back nothing once they exist.
  return { section: 'platform', name, files: [file], dependsOn: [], supplies: crds, decrypts: false };
}

/** For a controller that starts before Flux, and looks for the CRDs only then. */
export function crdCommands({ repository, tag, folder }: UpstreamCrds): string {
  return commands(
    'checkout=$(mktemp -d)',
    `git clone --quiet --depth=1 --branch=${shellWord(tag)} ${shellWord(repository)} "$checkout"`,
    `kubectl apply --server-side --filename="$checkout/${folder}"`,
  );
}
