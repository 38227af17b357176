import { Command } from 'commander';
import { compileSource } from '../compile-source.js';
import { conclude, describeTotals } from '../conclude.js';
import { withSourceOptions, type SourceOptions } from '../options.js';
import type { Session } from '../session.js';

export function checkCommand(session: Session): Command {
  return withSourceOptions(new Command('check'))
    .summary('report every mistake in the source, and write nothing')
    .description('Reports every mistake in the source, and writes nothing. Whatever has expired is an error here.')
    .addHelpText('after', '\nExample:\n  sitewright check --today 2030-01-01   what will have expired by then')
    .action(async ({ fleet, today, format }: SourceOptions) => {
      const { diagnostics, output } = await compileSource(fleet, { today, expiry: 'error' });
      conclude(session, format, { diagnostics, summary: output && `Checked ${describeTotals(output.totals)}.` });
    });
}
