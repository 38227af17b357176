import type { ClusterManifests } from '../input/types.js';
import type { Hazard } from './types.js';
import { arrow, clusterCalled } from './values.js';

/** A setting of a system that a live cluster cannot change in place. `Setup` is whatever holds it. */
export interface FixedSetting<Setup> {
  readonly code: string;
  /** Goes in front of the cluster's name. */
  readonly called: string;
  /** Undefined where it is not known. */
  valueIn(setup: Setup): string | number | undefined;
  readonly consequence: string;
  hint(old: string | number, cluster: ClusterManifests): string;
}

export function changedSettings<Setup>(
  settings: readonly FixedSetting<Setup>[],
  [old, now]: readonly [Setup, Setup],
  cluster: ClusterManifests,
): Hazard[] {
  return settings.flatMap((setting) => {
    const [from, to] = [setting.valueIn(old), setting.valueIn(now)];
    if (from === undefined || to === undefined || from === to) return [];
    const message = `${setting.called} ${clusterCalled(cluster)} changes, ${arrow(from, to)}. ${setting.consequence}`;
    return [{ code: setting.code, values: [from, to], message, hint: setting.hint(from, cluster) }];
  });
}
