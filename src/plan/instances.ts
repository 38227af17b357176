import type { Report, Rule } from '../diagnostics/rule.js';
import { quote } from '../diagnostics/wording.js';
import type { AppProps, Override } from '../model/app.js';
import { clashes, merge } from '../model/merge.js';
import { formatPath } from '../model/read.js';
import { pairs } from '../util/collections.js';
import { narrow, type Names } from './apps.js';
import { directionsOf, OPEN } from './namespaces.js';
import type { App, Cluster, Instance } from './types.js';

export const overrideConflict: Rule = {
  code: 'override-conflict',
  severity: 'error',
  why: 'If the later override won, reordering the source would change what runs.',
  example: {
    source: `app({ name: 'web', namespace: shop, image, overrides: [
  { clusters: [east, west], reason: 'Launch week', replicas: 6 },
  { clusters: [west], reason: 'Smaller site', replicas: 2 },
] })`,
    fix: ['[east, west]', '[east]'],
  },
};

/** An override, with its place in the app's list and the clusters that it reaches. */
export interface PlacedOverride {
  readonly override: Override;
  readonly index: number;
  readonly clusters: readonly Cluster[];
}

/** These hold alternatives, such as a value or a Secret, so an entry is replaced whole. Other records merge throughout. */
const MERGED_ONE_LEVEL = ['env', 'volumes', 'probes'];

function depthOf(prop: string): number {
  return MERGED_ONE_LEVEL.includes(prop) ? 1 : Infinity;
}

/** `defaultDeny: true` is spelt out, so that an override of one direction keeps the other. */
function settingsOf(props: Partial<AppProps> | Override): [string, unknown][] {
  return Object.entries(props)
    .filter(([prop]) => !['clusters', 'reason', 'calls', 'overrides'].includes(prop))
    .map(([prop, value]) => [
      prop,
      prop === 'defaultDeny' && typeof value === 'boolean' ? directionsOf(value, OPEN) : value,
    ]);
}

export function placeOverrides(app: App, names: Names, report: Report): PlacedOverride[] {
  const placed = (app.props.overrides ?? []).map((override, index) => {
    const place = { at: app, prop: ['overrides', index, 'clusters'] };
    return { override, index, clusters: narrow(app, override.clusters, place, names.clusters, report).clusters };
  });
  for (const [earlier, later] of pairs(placed)) {
    const cluster = later.clusters.find((each) => earlier.clusters.includes(each));
    if (!cluster) continue;
    const earlierSettings = new Map(settingsOf(earlier.override));
    for (const [prop, value] of settingsOf(later.override)) {
      const [below] = clashes(earlierSettings.get(prop), value, depthOf(prop));
      if (!below) continue;
      report(overrideConflict, {
        at: app,
        prop: ['overrides', later.index, prop],
        message: `Two overrides of ${quote(app.id)} set ${formatPath([prop, ...below])} for the cluster ${quote(cluster.name)}.`,
        hint: 'Take the cluster out of one of them.',
      });
    }
  }
  return placed;
}

export function instancesOf(app: App, overrides: readonly PlacedOverride[]): Instance[] {
  return app.clusters.map((cluster) => {
    const settings = new Map(settingsOf(app.props));
    for (const { override } of overrides.filter(({ clusters }) => clusters.includes(cluster))) {
      for (const [prop, value] of settingsOf(override))
        settings.set(prop, merge(settings.get(prop), value, depthOf(prop)));
    }
    const props = Object.fromEntries(settings) as Partial<AppProps>;
    const wanted = directionsOf(props.defaultDeny, OPEN);
    const { denies } = app.namespace;
    const isolates = { ingress: wanted.ingress && !denies.ingress, egress: wanted.egress && !denies.egress };
    return { app, cluster, props, isolates };
  });
}
