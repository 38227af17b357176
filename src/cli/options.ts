import { InvalidArgumentError, Option, type Command } from 'commander';

export type Format = 'text' | 'json';

/** What every command that loads the source takes. */
export interface SourceOptions {
  readonly fleet: string;
  readonly today: string;
  readonly format: Format;
}

/** An unset variable in `--out "$DIR"` must not come to mean the working directory. */
export function parsePath(value: string): string {
  if (value === '') throw new InvalidArgumentError('A path cannot be empty.');
  return value;
}

function parseDate(value: string): string {
  // Date rolls 30 February over into March, so only a date that comes back unchanged is real.
  const isReal = /^\d{4}-\d\d-\d\d$/.test(value) && new Date(value).toJSON()?.startsWith(value);
  if (!isReal) throw new InvalidArgumentError('Give a date of the calendar as YYYY-MM-DD.');
  return value;
}

export function withSourceOptions(command: Command): Command {
  const today = new Date().toISOString().slice(0, 10);
  return command
    .option('--fleet <file>', 'the file that exports the fleet', parsePath, 'sites/index.ts')
    .addOption(
      new Option('--today <date>', 'the date that "expires" is held against, as YYYY-MM-DD')
        .argParser(parseDate)
        .default(today, 'today in UTC'),
    )
    .addOption(new Option('--format <format>', 'how to print diagnostics').choices(['text', 'json']).default('text'));
}
