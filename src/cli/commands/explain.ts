import { Command } from 'commander';
import { formatOption, parsePath, withReadingOptions, type Format, type ReadingOptions } from '../options.js';
import type { Session } from '../session.js';

export interface ExplainOptions extends ReadingOptions {
  readonly format: Format;
  readonly path: string;
  readonly port?: string;
}

const EXAMPLES = `
Examples:
  sitewright explain bordeaux/shop/frontend toulouse/shop/payment --port 50051
  sitewright explain shop/web 203.0.113.7 --port UDP/514 --path manifests`;

export function explainCommand(session: Session): Command {
  const command = new Command('explain')
    .summary('say why one peer can or cannot reach another')
    .description('Gives the verdict at each end with the rule that decided it, and what would allow a blocked call.')
    .argument('<from>', '[cluster/]namespace/name, an address, fqdn:… or entity:…')
    .argument('<to>', 'likewise')
    .option('--port <port>', "such as 8080, UDP/53 or the name of the callee's port (default: any)")
    .option('--path <path>', 'a generated tree, a folder or file of manifests, or - for stdin', parsePath, 'dist')
    .addOption(formatOption(['text', 'json']))
    .addHelpText('after', EXAMPLES);
  return withReadingOptions(command).action(async (from: string, to: string, options: ExplainOptions) => {
    // Not at the top, so that --help is quick.
    const { reading } = await import('../reading/input.js');
    const { explainCall } = await import('../reading/explain.js');
    await reading(session, options.format, () => explainCall(session, [from, to], options));
  });
}
