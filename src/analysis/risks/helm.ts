import type { ClusterChange } from '../changes/clusters.js';
import { fluxSetting } from '../changes/kinds.js';
import { chartOf, isHelmRelease } from '../cilium-setup.js';
import type { ClusterManifests, Manifest } from '../input/types.js';
import { textAt } from '../labels.js';
import { describeManifest, pathOf } from '../notices.js';
import type { Hazard, RiskDetector } from './types.js';
import { arrow, subjectOf } from './values.js';

const FIELDS = ['releaseName', 'targetNamespace', 'storageNamespace', 'chart'] as const;

/** What Helm knows a release by. The chart is undefined where its source is not at hand. */
type Identity = Readonly<Record<(typeof FIELDS)[number], string | undefined>>;

interface Release {
  readonly manifest: Manifest;
  readonly identity: Identity;
}

const UNINSTALL = 'with every volume claim that its chart does not keep';

function isSource({ group }: Manifest): boolean {
  return group === 'source.toolkit.fluxcd.io';
}

function identityOf(release: Manifest, sources: readonly Manifest[]): Identity {
  const field = (name: string): string | undefined => textAt(release.body, 'spec', name) || undefined;
  const target = field('targetNamespace');
  return {
    releaseName: field('releaseName') ?? (target === undefined ? release.name : `${target}-${release.name}`),
    targetNamespace: target ?? release.namespace,
    storageNamespace: field('storageNamespace') ?? release.namespace,
    // A chart in a Git repository is given by its path.
    chart: chartOf(release, sources).name?.split('/').findLast(Boolean),
  };
}

function releasesIn({ manifests }: ClusterManifests): Map<string, Release> {
  const sources = manifests.filter(isSource);
  const releases = manifests.filter(isHelmRelease);
  return new Map(
    releases.map((manifest) => [subjectOf(manifest), { manifest, identity: identityOf(manifest, sources) }]),
  );
}

function changedIdentity(before: Release, after: Release, cluster: string | undefined): Hazard[] {
  const [old, now] = [before.identity, after.identity];
  const changed = FIELDS.filter((field) => old[field] && now[field] && old[field] !== now[field]);
  if (changed.length === 0) return [];
  const changes = changed.map((field) => `${field} ${arrow(old[field], now[field])}`).join(', ');
  return [
    {
      code: 'helm-release',
      subject: pathOf(after.manifest.namespace, after.manifest.name),
      values: [old, now],
      message: `${describeManifest(after.manifest, cluster)} changes its identity: ${changes}. Flux first uninstalls the release, ${UNINSTALL}.`,
      hint: 'Keep the old value, or install the new release beside the old one and move the data first.',
    },
  ];
}

function isKept({ manifest }: Release): boolean {
  return fluxSetting(manifest, 'prune') === 'disabled' || textAt(manifest.body, 'spec', 'suspend') === 'true';
}

function replacedRelease(before: Release, after: Release, cluster: string | undefined): Hazard {
  const [old, now] = [before, after].map(({ manifest }) => pathOf(manifest.namespace, manifest.name));
  const fate = isKept(before)
    ? 'The old release stays installed, and the two may claim the same objects.'
    : `Flux uninstalls the old release, ${UNINSTALL}, even if releaseName stays.`;
  return {
    code: 'helm-release',
    subject: old,
    values: [old, now],
    message: `${describeManifest(before.manifest, cluster)} leaves, and its chart ${before.identity.chart} appears under another name, ${arrow(old, now)}. ${fate}`,
    hint: 'Keep the old name, or add the new release in one change and remove the old one in a later one.',
  };
}

/** Generic charts serve many apps, so a namesake in another namespace is the likelier successor, then a neighbour. */
function successorOf({ manifest, identity }: Release, added: ReadonlySet<Release>): Release | undefined {
  const alike = [...added].filter((each) => identity.chart !== undefined && each.identity.chart === identity.chart);
  return (
    alike.find((each) => each.manifest.name === manifest.name) ??
    alike.find((each) => each.manifest.namespace === manifest.namespace) ??
    alike[0]
  );
}

function compare({ before, after, objects }: ClusterChange): { hazards: Hazard[]; removed: Release[] } {
  const [hazards, removed]: [Hazard[], Release[]] = [[], []];
  // With `chartRef`, the chart can change while the HelmRelease stays as it is.
  const touched = objects.filter(({ manifest }) => isHelmRelease(manifest) || isSource(manifest));
  if (touched.length === 0) return { hazards, removed };
  const [old, now] = [releasesIn(before), releasesIn(after)];
  const missingOn = (side: 'before' | 'after', releases: Map<string, Release>): Release[] =>
    touched.filter((pair) => !pair[side]).flatMap(({ manifest }) => releases.get(subjectOf(manifest)) ?? []);

  for (const [key, release] of now) {
    const earlier = old.get(key);
    if (earlier) hazards.push(...changedIdentity(earlier, release, after.name));
  }
  const added = new Set(missingOn('before', now));
  for (const release of missingOn('after', old)) {
    const successor = successorOf(release, added);
    if (successor && added.delete(successor)) hazards.push(replacedRelease(release, successor, after.name));
    else removed.push(release);
  }
  return { hazards, removed };
}

export const helmReleases: RiskDetector = {
  risks: (change) => compare(change).hazards,
  cautions: (change) =>
    compare(change).removed.map((release) => {
      const fate = isKept(release) ? 'The release stays installed.' : `Flux uninstalls the release, ${UNINSTALL}.`;
      const message = `${describeManifest(release.manifest, change.after.name)} is removed. ${fate}`;
      return { code: 'removed-release', message };
    }),
};
