import fs from 'node:fs';
import { join } from 'node:path';
import { parentOf } from './paths.js';

/** Files set aside under the paths that they will have, so that a new folder goes into place by one rename. */
export class StagedTree {
  private readonly made = new Set<string>();

  /** The parent of `root` is never created: a run that has lost its work folder must not get it back. */
  constructor(private readonly root: string) {}

  write(path: string, content: string | Uint8Array): void {
    this.makeFolder(parentOf(path));
    fs.writeFileSync(join(this.root, path), content, { flag: 'wx', encoding: 'utf8' });
  }

  /** A rename replaces the name and not the content, so another hard link to an old file keeps its bytes. */
  move(path: string, target: string): void {
    fs.renameSync(join(this.root, path), target);
  }

  private makeFolder(folder: string): void {
    if (this.made.has(folder)) return;
    if (folder !== '') this.makeFolder(parentOf(folder));
    fs.mkdirSync(join(this.root, folder));
    this.made.add(folder);
  }
}
