import type { Cluster } from '../fleet/cluster.js';
import type { Fleet } from '../fleet/fleet.js';
import type { Manifest } from '../input/types.js';
import { podFindings } from './app-pods.js';
import { callsInto, portFindings } from './app-ports.js';
import { appsIn, canBeJudged, withRealPods } from './apps.js';
import { carriersIn } from './carriers.js';
import type { Dump } from './dump.js';
import { enforcementFindings } from './enforcement.js';
import { entranceFindings } from './entrances.js';
import { absentPolicyKinds, gapFindings } from './gaps.js';
import { isPolicy } from './kinds.js';
import { declaredNamespaces, lostNamespaces, namespaceFindings } from './namespaces.js';
import { objectFindings } from './objects.js';
import { policyDifferences, policyFindings, rejectionOf } from './policies.js';
import { askedLabels } from './real-pods.js';
import type { Scene } from './scene.js';
import type { LiveFinding } from './types.js';
import { likelyOtherCluster, provenOtherCluster } from './wrong-cluster.js';

export interface LiveComparison {
  readonly findings: readonly LiveFinding[];
  /** How much of the tree the dump showed. Undefined if it is of another cluster. */
  readonly seen?: Readonly<Record<'policies' | 'namespaces' | 'apps' | 'objects', number>>;
  /** Kinds that would be compared, and that the cluster either lacks or was not asked for. */
  readonly absentKinds: readonly string[];
}

/** Holds a dump against one cluster of a tree, and takes the other clusters to be as the tree has them. */
export function compareLive(fleet: Fleet, cluster: Cluster, dump: Dump): LiveComparison {
  const { manifests } = cluster.source;
  const only = dump.takenFor(manifests);
  const lost = lostNamespaces(cluster, dump, only);
  const scene: Scene = { fleet, cluster, dump, only, lost, isAsked: askedLabels(fleet) };
  const mistaken = provenOtherCluster(scene);
  if (mistaken.length > 0) return { findings: mistaken, absentKinds: [] };

  const inDump = (declared: readonly Manifest[]): Manifest[] => declared.flatMap((each) => dump.find(each) ?? []);
  const [apps, others, namespaces] = [appsIn(scene), carriersIn(scene), inDump(declaredNamespaces(cluster))];
  const policies = inDump(manifests.filter(isPolicy));
  const judged = apps.filter((app) => canBeJudged(scene, app));
  const unjudged = apps.filter((app) => !canBeJudged(scene, app));
  const calls = callsInto(fleet, cluster);
  const real = [withRealPods(apps), { put: namespaces }];
  return {
    findings: [
      ...gapFindings(scene, unjudged, others),
      ...enforcementFindings(scene),
      ...namespaceFindings(scene),
      ...policyFindings(scene, policyDifferences(scene), real),
      ...policies.flatMap((each) => rejectionOf(scene, each)),
      ...judged.flatMap((app) => [
        ...podFindings(scene, app),
        ...portFindings(scene, app, calls.get(app.assumed.namespace)),
      ]),
      ...others.compared.flatMap((each) => objectFindings(scene, each)),
      ...entranceFindings(scene),
      ...likelyOtherCluster(scene),
    ],
    seen: {
      policies: policies.length,
      namespaces: namespaces.length,
      apps: judged.length,
      objects: inDump(others.compared).length,
    },
    absentKinds: [...absentPolicyKinds(scene), ...others.absentKinds],
  };
}
