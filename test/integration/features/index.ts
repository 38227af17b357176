import { fleet } from 'sitewright';
import * as clusters from './clusters.js';
import * as constructs from './constructs.js';
import * as domains from './domains.js';
import * as flows from './flows.js';
import { wikiIn } from './manifests.js';
import * as workloads from './workloads.js';

/** Every feature of the source language. `folder` holds the files of `MANIFESTS`. */
export function everyFeature(folder: string, path: string) {
  return fleet({
    name: 'features',
    include: [clusters, constructs, domains, flows, workloads, wikiIn(folder)],
    flux: {
      path,
      source: { kind: 'OCIRepository', name: 'fleet', namespace: 'flux-system' },
      decryption: { provider: 'sops', secretRef: { name: 'sops-age' } },
    },
  });
}
