import { OutputFolder } from './output-folder.js';
import { whyNotOwnable } from './paths.js';
import { hashOf } from './records.js';
import { StagedTree } from './staged-tree.js';
import type { Tree } from './tree.js';

/** What is already known of the files of one tree. Whatever it does not name is compared and staged as usual. */
export interface Survey {
  /** Those that the output folder holds with the right bytes. */
  readonly unchanged: ReadonlySet<string>;
  /** The hash of each that waits in the work folder. */
  readonly staged: ReadonlyMap<string, string>;
}

export interface Surveyed {
  readonly tree: Tree;
  readonly survey?: Survey;
}

export const NO_SURVEY: Survey = { unchanged: new Set(), staged: new Map() };

export interface SurveyTask {
  readonly outDir: string;
  /** The root of a `StagedTree` for the files that differ. Without it, nothing is written. */
  readonly staging: string | undefined;
}

export type Batch = readonly (readonly [path: string, content: string | Uint8Array])[];

/** Reports nothing, and throws at anything amiss. The run then goes on without a survey, and finds that itself. */
export class Surveyor {
  readonly survey = { unchanged: new Set<string>(), staged: new Map<string, string>() };
  private readonly out: OutputFolder;
  private readonly staging: StagedTree | undefined;

  constructor({ outDir, staging }: SurveyTask) {
    this.out = new OutputFolder(outDir, () => undefined);
    this.staging = staging === undefined ? undefined : new StagedTree(staging);
  }

  take(batch: Batch): void {
    for (const [path, content] of batch) {
      if (whyNotOwnable(path)) throw new Error(`Cannot write ${path}.`);
      if (this.out.read(path)?.equals(typeof content === 'string' ? Buffer.from(content) : content)) {
        this.survey.unchanged.add(path);
      } else if (this.staging) {
        this.staging.write(path, content);
        this.survey.staged.set(path, hashOf(content));
      }
    }
  }
}
