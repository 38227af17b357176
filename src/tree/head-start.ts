import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { removeIfEmpty } from './apply.js';
import { reportingFailure } from './failure.js';
import { OutputFolder } from './output-folder.js';
import { RECORDS_FOLDER, checkFormat } from './records.js';
import { NO_SURVEY, type Survey, type SurveyTask } from './survey.js';
import type { Tree } from './tree.js';
import { WorkFolder } from './work-folder.js';

/** Below this, starting a thread costs about what it saves. */
const FEWEST_FILES = 1000;

/** The thread holds one batch at a time. */
const FILES_PER_BATCH = 250;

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
 * Uses the time of verification: a second thread compares a large tree with the disk and, if it is to be published,
 * stages what differs. Nothing outside the work folder changes. It reports nothing, and at any obstacle it gives up and
 * leaves the run to meet that in the usual order.
 */
export class HeadStart {
  private readonly out: OutputFolder;
  private thread: Worker | undefined;
  private answer: Promise<Survey | undefined> | undefined;
  private work: WorkFolder | undefined;
  private created: readonly string[] = [];

  constructor(
    outDir: string,
    private readonly purpose: 'publish' | 'compare',
  ) {
    this.out = new OutputFolder(outDir, () => undefined);
  }

  begin(tree: Tree): void {
    if (tree.size < FEWEST_FILES || (this.purpose === 'publish' && !this.lock())) return;
    const task: SurveyTask = { outDir: this.out.root, staging: this.work?.tree.root };
    const thread = new Worker(new URL('../tree/survey-thread.js', import.meta.url), { workerData: task, execArgv: [] });
    this.thread = thread;
    this.answer = new Promise((settle) => {
      thread.once('message', settle);
      thread.on('error', () => undefined);
      thread.once('exit', () => settle(undefined));
    });
    const files = [...tree];
    for (let start = 0; start < files.length; start += FILES_PER_BATCH) {
      thread.postMessage(files.slice(start, start + FILES_PER_BATCH));
    }
    thread.postMessage([]);
  }

  async finish(): Promise<Prepared> {
    const survey = await this.answer;
    if (survey) return { survey, work: this.work };
    // A file may be half written.
    await this.end();
    return { survey: NO_SURVEY };
  }

  /** Removes all that was staged and not published, and the folders that were made for it. */
  async end(): Promise<void> {
    await this.thread?.terminate();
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
