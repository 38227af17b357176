import { Command, InvalidArgumentError } from 'commander';
import { hasErrors, toDiagnostic, type Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Report } from '../../diagnostics/rule.js';
import { upgradeAsJson } from '../../render/upgrade-json.js';
import { upgradeAsText } from '../../render/upgrade-text.js';
import type { UpgradePlan } from '../../upgrade/types.js';
import { compileSource } from '../compile-source.js';
import { conclude } from '../conclude.js';
import { EXIT } from '../exit-status.js';
import { repeated, withSourceOptions, type SourceOptions } from '../options.js';
import type { Session } from '../session.js';

interface UpgradeOptions extends SourceOptions {
  readonly to: string;
  readonly cluster?: readonly string[];
}

interface Planned {
  readonly diagnostics: readonly Diagnostic[];
  readonly plan?: UpgradePlan;
}

const EXAMPLES = `
Examples:
  sitewright plan upgrade --to 1.36                     the whole fleet, to the newest known patch
  sitewright plan upgrade --to 1.35.2 --cluster paris   one cluster, and what its peers must do for it`;

const MISFIT_ADVICE = 'The plan starts from these versions. Until they fit, synth needs a waiver for each error.';

function parseTarget(value: string): string {
  if (!/^v?1\.[1-9]\d(\.(0|[1-9]\d{0,2}))?$/.test(value)) {
    throw new InvalidArgumentError('Give a version of Kubernetes, such as 1.36 or 1.36.2.');
  }
  return value.replace(/^v/, '');
}

async function planFor({ fleet: file, today, to, cluster = [] }: UpgradeOptions): Promise<Planned> {
  // Not at the top, so that --help is quick, and ahead of the source, whose loader slows every later import.
  const [{ planUpgrade }, { CURABLE, survey }] = await Promise.all([
    import('../../upgrade/planner.js'),
    import('../../upgrade/survey.js'),
  ]);
  const { design, diagnostics: found } = await compileSource(file, { today, expiry: 'warning' });
  const diagnostics = [...found];
  if (!design || hasErrors(diagnostics.filter(({ code }) => !CURABLE.includes(code)))) return { diagnostics };
  const report: Report = (rule, finding) => void diagnostics.push(toDiagnostic(rule, finding));
  return { diagnostics, plan: planUpgrade(survey(design.plan), { target: to, clusters: cluster }, report) };
}

async function upgrade(session: Session, options: UpgradeOptions): Promise<void> {
  const { cwd, terminal } = session;
  const { diagnostics, plan } = await planFor(options);
  if (!plan) return conclude(session, options.format, { diagnostics, summary: 'No plan was made.' });
  if (options.format === 'json') {
    session.status = hasErrors(diagnostics) ? EXIT.errors : EXIT.fine;
    return terminal.stream([upgradeAsJson(plan, diagnostics, cwd)]);
  }
  await terminal.stream([upgradeAsText(plan, cwd)]);
  if (diagnostics.length > 0) terminal.err('\n');
  const summary = hasErrors(diagnostics) && plan.steps.length > 0 ? MISFIT_ADVICE : undefined;
  conclude(session, options.format, { diagnostics, summary });
}

export function upgradeCommand(session: Session): Command {
  const command = new Command('upgrade')
    .summary('list the steps to a later Kubernetes, in order')
    .description(
      'Lists the steps to a later Kubernetes, with the upgrades of Cilium, Rook, Ceph and Flux that they need. ' +
        'Clusters go in waves: sandbox, non-production, production. It changes nothing.',
    )
    .requiredOption('--to <version>', 'the version of Kubernetes, such as 1.36 or 1.36.2', parseTarget)
    .option('--cluster <name>', 'upgrade only this cluster; may be repeated', repeated)
    .addHelpText('after', EXAMPLES);
  return withSourceOptions(command).action((options: UpgradeOptions) => upgrade(session, options));
}
