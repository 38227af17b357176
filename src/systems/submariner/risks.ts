import type { ClusterChange } from '../../analysis/changes/clusters.js';
import { chartOf, isHelmRelease } from '../../analysis/cilium-setup.js';
import type { ClusterManifests, Manifest } from '../../analysis/input/types.js';
import { textAt } from '../../analysis/labels.js';
import { changedSettings, type FixedSetting } from '../../analysis/risks/settings.js';
import type { Caution, Hazard, RiskDetector } from '../../analysis/risks/types.js';
import { arrow, clusterCalled } from '../../analysis/risks/values.js';
import { OPERATOR } from './names.js';

function operatorOf({ manifests }: ClusterManifests): Manifest | undefined {
  return manifests.find((each) => isHelmRelease(each) && chartOf(each, manifests).name === OPERATOR);
}

function settingOf(release: Manifest, ...path: readonly string[]): string | undefined {
  return textAt(release.body, 'spec', 'values', ...path) || undefined;
}

const REJOIN = 'uninstall Submariner from the cluster and join it again';

const FIXED_SETTINGS: readonly FixedSetting<Manifest>[] = [
  {
    code: 'submariner-cluster-id',
    called: 'The Submariner id of',
    valueIn: (release) => settingOf(release, 'submariner', 'clusterId'),
    consequence:
      'The broker keeps the gateway and the exports under the old id, whose ranges the new one then clashes with.',
    hint: (old) => `Keep it with clusterId: '${old}' on the member, or ${REJOIN}.`,
  },
  {
    code: 'global-range',
    called: 'The Globalnet block of',
    valueIn: (release) =>
      settingOf(release, 'submariner', 'globalCidr') ?? (settingOf(release, 'submariner', 'clusterId') && 'none'),
    consequence:
      'Submariner cannot renumber a member or switch Globalnet in place, and the policies of the other members change at once.',
    hint: (old) => `${old === 'none' ? 'Leave Globalnet off' : `Keep ${old}`}, or ${REJOIN}.`,
  },
  {
    code: 'submariner-broker',
    called: 'The Submariner broker of',
    valueIn(release) {
      const [server, namespace] = ['server', 'namespace'].map((key) => settingOf(release, 'broker', key));
      return server && namespace && `${server}/${namespace}`;
    },
    consequence: 'Another broker refuses the stored token, and members at different brokers drop their tunnels.',
    hint: () =>
      'Keep the broker, or store the new credentials in every member as the change merges. A new address of the same broker is safe if its certificate covers it.',
  },
  {
    code: 'cable-driver',
    called: 'The Submariner cable driver of',
    valueIn: (release) =>
      settingOf(release, 'submariner', 'cableDriver') ?? (settingOf(release, 'submariner', 'clusterId') && 'libreswan'),
    consequence: 'No traffic crosses until the gateways at both ends have restarted with the same driver.',
    hint: () =>
      'Keep the encryption, or prepare the gateway nodes and firewalls and change it in a maintenance window.',
  },
];

function* risks({ before, after }: ClusterChange): Generator<Hazard> {
  const [old, now] = [operatorOf(before), operatorOf(after)];
  if (!old || !now) return;
  yield* changedSettings(FIXED_SETTINGS, [old, now], after);
}

function* cautions({ before, after }: ClusterChange): Generator<Omit<Caution, 'cluster'>> {
  const [old, now, cluster] = [operatorOf(before), operatorOf(after), clusterCalled(after)];
  if (old && now) {
    const [from, to] = [chartOf(old, before.manifests).version, chartOf(now, after.manifests).version];
    if (from === to) return;
    const message = `Submariner in ${cluster} changes, ${arrow(from, to)}. Its gateway restarts, which interrupts calls to and from the other clusters.`;
    yield { code: 'submariner-release', message };
  } else if (now) {
    const message = `Submariner now joins ${cluster} to a mesh. Follow its bootstrap steps first: until the operator runs, Flux applies nothing in a namespace that has an export.`;
    yield { code: 'mesh-membership', message };
  } else if (old) {
    const message = `Submariner leaves the tree of ${cluster}. A release that is safe from pruning keeps its tunnels up until you uninstall it.`;
    yield { code: 'mesh-membership', message };
  }
}

export const submarinerRisks: RiskDetector = { risks, cautions };
