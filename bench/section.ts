import type { Program } from './programs.js';
import type { Settings } from './settings.js';
import type { Workspace } from './workspace.js';

export interface Target {
  readonly claim: string;
  readonly figure: string;
  readonly isMet: boolean;
}

export interface Findings {
  /** Paragraphs and tables, in Markdown. */
  readonly blocks: readonly string[];
  readonly targets: readonly Target[];
}

export interface Section {
  /** As it is chosen on the command line. */
  readonly name: string;
  readonly title: string;
  readonly needs?: readonly Program[];
  run(workspace: Workspace, settings: Settings): Findings;
}
