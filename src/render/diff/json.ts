import { reasonsFor, type Difference, type Shift } from '../../analysis/diff/compare.js';
import { ofWidth, WIDTHS } from '../../analysis/diff/widths.js';
import { idsOf, Listing } from '../../analysis/flows/listing.js';
import { withoutImplied } from '../../analysis/flows/relation.js';
import { unevaluatedEntry } from '../diagnostics-json.js';
import { flowEntry, mapFlows } from '../flows/records.js';
import { listsAsJson } from '../json.js';
import { adviceOn } from './advice.js';

function* shiftEntries(shift: Shift): Generator<object> {
  const { universe } = shift.enforcement;
  const flows = withoutImplied(shift.flows, universe);
  for (const width of WIDTHS) {
    const listing = new Listing(universe, ofWidth(flows, width, universe));
    yield* mapFlows(listing.flows(), (flow) => ({
      ...flowEntry(flow),
      width,
      reasons: reasonsFor(shift, idsOf(flow.from), idsOf(flow.to), flow.access),
    }));
  }
}

function* outageEntries({ outages, universe }: Difference): Generator<object> {
  for (const outage of outages) {
    const details = { cause: outage.cause, firstUpdated: outage.first, ...adviceOn(outage) };
    yield* mapFlows(new Listing(universe, outage.calls).flows(), (flow) => ({ ...flowEntry(flow), ...details }));
  }
}

/** Plain manifests have no cluster, which is written as null. */
function withCluster(entries: readonly { readonly cluster: string | undefined }[]): object[] {
  return entries.map((entry) => ({ ...entry, cluster: entry.cluster ?? null }));
}

export function diffAsJson(difference: Difference, cwd: string): Iterable<string> {
  return listsAsJson({
    opened: shiftEntries(difference.opened),
    closed: shiftEntries(difference.closed),
    risks: withCluster(difference.risks),
    rollout: outageEntries(difference),
    isolation: withCluster(difference.isolation),
    podSecurity: withCluster(difference.podSecurity),
    exports: withCluster(difference.exports),
    published: withCluster(difference.published),
    cautions: withCluster(difference.cautions),
    objects: withCluster(difference.objects),
    unevaluated: difference.unevaluated.map((notice) => unevaluatedEntry(notice, cwd)),
  });
}
