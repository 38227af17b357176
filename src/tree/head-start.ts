import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { removeIfEmpty } from './apply.js';
import { reportingFailure } from './failure.js';
import { OutputFolder } from './output-folder.js';
import { RECORDS_FOLDER, checkFormat } from './records.js';
import { NO_SURVEY, surveyOf, type Survey } from './survey.js';
import type { Tree } from './tree.js';
import { WorkFolder } from './work-folder.js';

/** What `publish` takes over. The survey was made while `work` held the lock. */
export interface Prepared {
  readonly survey: Survey;
  readonly work?: WorkFolder;
}

/** Innermost first. */
function missingFolders(folder: string): string[] {
  return existsSync(folder) || dirname(folder) === folder ? [] : [folder, ...missingFolders(dirname(folder))];
}

/**
 * Uses the time in which another thread verifies a tree: compares it with the disk and, if it is to be published,
 * stages what differs. Nothing outside the work folder changes. It reports nothing, and at any obstacle it gives up and
 * leaves the run to meet that in the usual order.
 */
export class HeadStart {
  private readonly out: OutputFolder;
  private survey: Survey | undefined;
  private work: WorkFolder | undefined;
  private created: readonly string[] = [];

  constructor(
    outDir: string,
    private readonly purpose: 'publish' | 'compare',
  ) {
    this.out = new OutputFolder(outDir, () => undefined);
  }

  get prepared(): Prepared {
    return this.survey ? { survey: this.survey, work: this.work } : { survey: NO_SURVEY };
  }

  begin(tree: Tree): void {
    if (this.purpose === 'publish' && !this.lock()) return;
    try {
      this.survey = surveyOf(tree, this.out.root, this.work?.tree);
    } catch {
      // A file may be half written.
      this.end();
    }
  }

  /** Removes all that was staged and not published, and the folders that were made for it. */
  end(): void {
    reportingFailure(this.out, () => {
      this.work?.release();
      for (const folder of this.created) removeIfEmpty(folder);
    });
  }

  /** A run that may yet fail verification neither waits for another nor takes over from it. */
  private lock(): boolean {
    const records = this.out.absolute(RECORDS_FOLDER);
    reportingFailure(this.out, () => {
      if (!checkFormat(this.out) || WorkFolder.isHeld(records)) return;
      this.created = missingFolders(records);
      this.work = WorkFolder.acquire(records);
    });
    return this.work !== undefined;
  }
}
