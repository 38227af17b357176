import type { ClusterManifests, Manifest, Snapshot } from '../../src/analysis/input/types.js';
import { risksBetween } from '../../src/analysis/risks/risks.js';
import { ciliumRisks } from '../../src/systems/cilium/risks.js';
import type { Json } from '../support/compile.js';

const CLUSTER_SCOPED = /^(Namespace|PersistentVolume|CSIDriver|CustomResourceDefinition|Cluster.*|.*Class)$/;

export function object(apiVersion: string, kind: string, fields: Json = {}): Json {
  const namespace = CLUSTER_SCOPED.test(kind) ? {} : { namespace: 'shop' };
  return { apiVersion, kind, ...fields, metadata: { name: 'web', ...namespace, ...fields.metadata } };
}

function manifestOf(body: Json): Manifest {
  const { apiVersion, kind, metadata } = body;
  const group = apiVersion.includes('/') ? apiVersion.split('/')[0] : '';
  const path = `${metadata.name}.yaml`;
  const positionOf = () => ({ file: path, line: 1, column: 1 });
  return { group, kind, name: metadata.name, namespace: metadata.namespace, body, path, positionOf };
}

export function clusterOf(name: string | undefined, objects: Json[], facts: Json = {}): ClusterManifests {
  return { name, manifests: objects.map(manifestOf), facts: new Map(Object.entries(facts)) };
}

export function generated(...clusters: ClusterManifests[]): Snapshot {
  return { label: 'test', isGenerated: true, clusters, facts: new Map(), notices: [] };
}

/** Manifests that Sitewright did not write. */
export function foreign(...objects: Json[]): Snapshot {
  return { ...generated(clusterOf(undefined, objects)), isGenerated: false };
}

export function compare(before: Snapshot, after: Snapshot) {
  const { risks, cautions } = risksBetween(before, after, [ciliumRisks]);
  return { risks, cautions, codes: [...risks, ...cautions].map(({ code }) => code) };
}
