import { ParseCache } from '../analysis/input/snapshot.js';
import type { Notice } from '../analysis/input/types.js';
import type { Report } from '../diagnostics/rule.js';
import type { ClusterOutput } from '../emit/emit.js';
import { widerThanDeclared } from '../emit/policy/network-policy.js';
import type { Plan } from '../plan/types.js';
import { asWritten } from '../tree/records.js';
import type { Publication } from '../tree/tree.js';
import { Authors } from './authors.js';
import { Blame } from './blame.js';
import { Reporter } from './findings.js';
import { Judge } from './judge.js';
import { alteredClusters, summaryOf } from './summary.js';
import { wideningsIn } from './wider.js';

export interface Verification {
  /** One line on what was shown. It holds only if nothing was reported. */
  readonly verified: string;
  /** The tree's parsed files, for whoever reads them next. Absent if another thread read them. */
  readonly cache?: ParseCache;
}

/**
 * Holds the text of a tree against the plan, and reports every fault. `outputs` only lead from a faulty object back to
 * its place in the source.
 */
export function verify(
  publication: Publication,
  plan: Plan,
  outputs: readonly ClusterOutput[],
  report: Report,
): Verification {
  const cache = new ParseCache();
  const judge = new Judge(asWritten(publication), plan, cache);
  const { enforcement, intent } = judge;

  const authors = new Authors(outputs, plan.fleet);
  const reporter = new Reporter(plan, enforcement, authors, new Blame(enforcement, intent, authors), report);
  const altered = alteredClusters(plan);
  const isAskedFor = ({ cluster = '', manifest }: Notice): boolean =>
    manifest?.kind === 'HelmRelease' && altered.includes(cluster) && !authors.of(cluster, manifest).isUser;
  for (const fault of judge.faults()) {
    if ('absence' in fault) reporter.absent(fault.absence);
    else if ('mismatch' in fault) reporter.mismatch(fault.mismatch);
    else if ('path' in fault) reporter.broken(fault.path);
    else if (!isAskedFor(fault.notice)) reporter.unreadable(fault.notice);
  }
  const widenings = wideningsIn(plan, enforcement, intent);
  for (const widening of widenings) report(widerThanDeclared, widening);
  return { verified: summaryOf(plan, judge.counts(), reporter.count, widenings), cache };
}
