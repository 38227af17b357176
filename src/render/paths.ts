import { relative, sep } from 'node:path';

/** As it is printed: from the working directory, and with forward slashes on every system. */
export function shownPath(file: string, cwd: string): string {
  return relative(cwd, file).split(sep).join('/') || '.';
}
