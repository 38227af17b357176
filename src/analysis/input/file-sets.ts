import { join } from 'node:path';
import { compareText } from '../../util/collections.js';
import { UnreadableFile } from './errors.js';
import type { FileSet } from './types.js';
import { isWanted } from './walk.js';

export { diskFiles, stdinFiles } from './disk-files.js';
export { UnreadableFile, UnreadableInput } from './errors.js';
export { gitFiles, type Blobs } from './git-files.js';
export { isGitRef } from './git-refs.js';

/** A tree that is not written yet. Positions point to where it will be, below `root`. */
export function memoryFiles(
  files: ReadonlyMap<string, string | Uint8Array>,
  root: string,
  label: string = root,
): FileSet {
  const read = (path: string): string | Uint8Array => {
    const content = files.get(path);
    if (content === undefined) throw new UnreadableFile('does not exist.', 'Restore it.');
    return content;
  };
  const paths = [...files.keys()].filter(isWanted).sort(compareText);
  return { label, paths, isSingleFile: false, read, locate: (path) => join(root, path) };
}
