import { listOf } from '../../diagnostics/wording.js';
import { sortedUnique } from '../../util/collections.js';
import type { App } from './apps.js';
import type { Carriers } from './carriers.js';
import { isPolicy } from './kinds.js';
import { declaredNamespaces } from './namespaces.js';
import { notCompared } from './rules.js';
import { isInSight, retakeHint, type Scene } from './scene.js';
import type { LiveFinding } from './types.js';

/** A warning for each thing that the tree relies on and the dump cannot show. */
export function gapFindings(
  scene: Scene,
  unjudged: readonly App[],
  { compared, absentKinds }: Carriers,
): LiveFinding[] {
  const { cluster, dump, only } = scene;
  const declared = declaredNamespaces(cluster).map(({ name }) => name);
  const guarded = [...cluster.source.manifests.filter(isPolicy), ...cluster.pods].flatMap(
    ({ namespace }) => namespace ?? [],
  );
  const elsewhere = only === undefined ? [] : sortedUnique([...declared, ...guarded]).filter((name) => name !== only);
  const unlabelled = declared.filter((name) => isInSight(scene, name) && !dump.namespaces.has(name));
  // Deleting a cluster's only export cuts off every other site, and leaves no trace of the kind.
  const lacksExports = absentKinds.includes('ServiceExport') && compared.some(({ kind }) => kind === 'Service');
  const messages = [
    elsewhere.length > 0 &&
      `The dump is of the namespace ${only} alone, so nothing in ${listOf(elsewhere)} was compared.`,
    unlabelled.length > 0 &&
      `The dump holds no Namespace object for ${listOf(unlabelled)}, so Pod Security labels were not compared there.`,
    unjudged.length > 0 &&
      `The dump holds no Pod, so nothing shows whether real pods match ${listOf(unjudged.map(({ name }) => name))}.`,
    lacksExports && "The dump holds none of the tree's ServiceExports: they are all missing, or were not asked for.",
  ];
  return messages.flatMap((message) =>
    message ? [{ rule: notCompared, message, hint: retakeHint(scene), position: dump.position }] : [],
  );
}

/** A cluster may well have no extra policy of a kind, so only the reader can know whether that kind was asked for. */
export function absentPolicyKinds({ cluster, dump }: Scene): string[] {
  const cilium = ['cilium.io/CiliumNetworkPolicy', 'cilium.io/CiliumClusterwideNetworkPolicy'];
  return ['networking.k8s.io/NetworkPolicy', ...(cluster.cilium ? cilium : [])]
    .filter((key) => !dump.hasKind(key))
    .map((key) => key.slice(key.indexOf('/') + 1));
}
