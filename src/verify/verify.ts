import { readFleet } from '../analysis/fleet/fleet.js';
import { Enforcement } from '../analysis/flows/enforcement.js';
import { unevaluatedOf } from '../analysis/flows/unevaluated.js';
import { memoryFiles } from '../analysis/input/file-sets.js';
import { ParseCache, readSnapshot } from '../analysis/input/snapshot.js';
import type { Notice } from '../analysis/input/types.js';
import { Universe } from '../analysis/peers/universe.js';
import { hostNetworkPod, partialRange, unknownNamespaceLabels, unknownPods } from '../analysis/rules.js';
import type { Report, Rule } from '../diagnostics/rule.js';
import type { ClusterOutput } from '../emit/emit.js';
import { widerThanDeclared } from '../emit/policy/network-policy.js';
import type { Plan } from '../plan/types.js';
import { asWritten } from '../tree/records.js';
import type { Publication } from '../tree/tree.js';
import { Authors } from './authors.js';
import { Blame } from './blame.js';
import { Reporter } from './findings.js';
import { appsKnownTo, Intent, outsidePeersOf } from './intent.js';
import { absencesIn, mismatchesOf } from './mismatches.js';
import { brokenPathsIn } from './paths.js';
import { alteredClusters, summaryOf } from './summary.js';
import { wideningsIn } from './wider.js';

/** These hide pods or labels, not policy, and the stand-ins or the addresses are judged in their place. */
const HARMLESS: readonly Rule[] = [hostNetworkPod, partialRange, unknownNamespaceLabels, unknownPods];

export interface Verification {
  /** One line on what was shown. It holds only if nothing was reported. */
  readonly verified: string;
  /** The tree's parsed files, for whoever reads them next. */
  readonly cache: ParseCache;
}

/**
 * Reads the text of a tree as `flows` would, and holds it against the plan. `outputs` only lead from a faulty object
 * back to its place in the source.
 */
export function verify(
  publication: Publication,
  plan: Plan,
  outputs: readonly ClusterOutput[],
  report: Report,
): Verification {
  const cache = new ParseCache();
  const files = memoryFiles(asWritten(publication), 'dist');
  const fleet = readFleet(readSnapshot(files, { cache }));
  const universe = new Universe([fleet], { peers: outsidePeersOf(plan), isKnown: appsKnownTo(plan) });
  const enforcement = new Enforcement(universe, universe.population(0));
  const intent = new Intent(plan, universe);

  const authors = new Authors(outputs, plan.fleet);
  const reporter = new Reporter(plan, enforcement, authors, new Blame(enforcement, intent, authors), report);
  const altered = alteredClusters(plan);
  const isAskedFor = ({ cluster = '', manifest }: Notice): boolean =>
    manifest?.kind === 'HelmRelease' && altered.includes(cluster) && !authors.of(cluster, manifest).isUser;
  for (const notice of unevaluatedOf(universe, enforcement.population)) {
    if (!HARMLESS.includes(notice.rule) && !isAskedFor(notice)) reporter.unreadable(notice);
  }
  for (const absence of absencesIn(plan, enforcement, intent)) reporter.absent(absence);
  for (const mismatch of mismatchesOf(enforcement, intent)) reporter.mismatch(mismatch);
  for (const path of brokenPathsIn(plan, enforcement, intent)) reporter.broken(path);
  const widenings = wideningsIn(plan, enforcement, intent);
  for (const widening of widenings) report(widerThanDeclared, widening);
  return { verified: summaryOf(plan, intent, universe, reporter.count, widenings), cache };
}
