import type { Report } from './rule.js';

export type Reporting<Result> = (report: Report) => Result;

/** Runs `step` now. Its findings are reported, and its result is given, only when what comes back is called. */
export function heldBack<Result>(step: Reporting<Result>): Reporting<Result> {
  const findings: Parameters<Report>[] = [];
  const result = step((...finding) => void findings.push(finding));
  return (report) => {
    for (const finding of findings) report(...finding);
    return result;
  };
}
