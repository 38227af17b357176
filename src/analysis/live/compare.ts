import type { Cluster } from '../fleet/cluster.js';
import type { Fleet } from '../fleet/fleet.js';
import type { Dump } from './dump.js';
import { lostNamespaces, namespaceFindings } from './namespaces.js';
import { policyDifferences, policyFindings } from './policies.js';
import type { Scene } from './scene.js';
import type { LiveFinding } from './types.js';

export function compareLive({ snapshot }: Fleet, cluster: Cluster, dump: Dump): { findings: LiveFinding[] } {
  const only = dump.takenFor(cluster.source.manifests);
  const scene: Scene = { tree: snapshot, cluster, dump, only, lost: lostNamespaces(cluster, dump, only) };
  return { findings: [...namespaceFindings(scene), ...policyFindings(scene, policyDifferences(scene), {})] };
}
