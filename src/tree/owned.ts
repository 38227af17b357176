import type { Report } from '../diagnostics/rule.js';
import { reportingFailure } from './failure.js';
import { OutputFolder, tolerating } from './output-folder.js';
import { readRecords } from './records.js';

/** What the last finished run left in an output folder. */
export interface Published {
  /** Undefined for a file that is on the list and not on the disk. */
  readonly files: ReadonlyMap<string, Buffer | undefined>;
  readonly facts: string;
}

/** A folder that does not exist holds no files. Gives `undefined` when it has reported an error. */
export function readPublished(outDir: string, report: Report): Published | undefined {
  const out = new OutputFolder(outDir, report);
  return reportingFailure(out, () => {
    // No lock is held, so another run may delete what was there a moment ago.
    const read = (path: string): Buffer | undefined => tolerating(['ENOENT'], () => out.read(path));
    const records = readRecords(out);
    return (
      records && { files: new Map(Array.from(records.listed, (path) => [path, read(path)])), facts: records.factsText }
    );
  });
}
