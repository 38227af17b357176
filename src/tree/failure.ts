import { reasonOf } from '../diagnostics/wording.js';
import { errorCode } from './output-folder.js';
import type { OutputFolder } from './output-folder.js';
import { writeFailed } from './rules.js';
import { isWorkFolder } from './work-folder.js';

const REMEDIES: readonly (readonly [codes: RegExp, remedy: string])[] = [
  [/^(ENOSPC|EDQUOT|EFBIG)$/, 'Free some space'],
  [/^(EACCES|EPERM|EROFS)$/, 'Get permission to read and write there, or choose another folder with --out'],
  [/^(ENOTDIR|ELOOP)$/, 'Make --out name a folder'],
  [/^EXDEV$/, 'Keep the whole output folder on one file system'],
];

/** Turns what the operating system refuses into a diagnostic. Anything else is a bug of ours, and stays thrown. */
export function reportingFailure<T>(out: OutputFolder, action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    const code = errorCode(error);
    if (code === undefined || !/^(E[A-Z\d]+|UNKNOWN|ERR_FS_\w+)$/.test(code)) throw error;
    const { dest, path } = error as { dest?: string; path?: string };
    const [, remedy = 'Remove the cause'] = REMEDIES.find(([codes]) => codes.test(code)) ?? [];
    // A name in the work folder means nothing to the user, and is gone by the time they look.
    const place = [dest, path].find((each) => each && !each.split(/[\\/]/).some(isWorkFolder)) ?? out.root;
    out.report(writeFailed, '', {
      message: `Cannot use ${place}: ${reasonOf(error)} (${code}).`,
      hint: `${remedy}, then run the command again. Nothing needs cleaning up.`,
    });
    return undefined;
  }
}
