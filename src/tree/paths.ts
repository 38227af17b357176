/** Paths here are `/`-separated and relative to the output folder, which is itself `''`. */

const SECTIONS: readonly string[] = ['flux', 'platform', 'namespaces', 'reference', 'bootstrap'];

/** The one file that belongs to no cluster. Its name is none that a forge reads, should the tree be at the top of a repository. */
export const CODEOWNERS_FILE = 'CODEOWNERS.fragment';

const LONGEST_NAME = 255;

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Empty for `CODEOWNERS_FILE`. */
export function clusterOf(path: string): string {
  return path.slice(0, Math.max(0, path.indexOf('/')));
}

/** Every folder that leads to one of `paths`, each after its parent. */
export function foldersAbove(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  const add = (folder: string): void => {
    if (folder === '' || folders.has(folder)) return;
    add(parentOf(folder));
    folders.add(folder);
  };
  for (const path of paths) add(parentOf(path));
  return folders;
}

/** Names with the same folded form are one file on macOS and Windows. */
export function folded(name: string): string {
  return name.normalize().toLowerCase();
}

/** Windows drops a final dot or space, so ".. " climbs and "flux-system." is "flux-system". */
function isPlainName(name: string): boolean {
  return (
    !/^$|^\s|[\s.]$|^\.git$|[\\\p{Control}\p{Surrogate}\u2028\u2029]/iu.test(name) &&
    Buffer.byteLength(name) <= LONGEST_NAME
  );
}

/** Nearly every path is of this form, in which each name is plain. */
const USUAL_PATH = /^(?:\w[\w.-]{0,200}\w\/)+\w[\w.-]{0,200}\w$/;

/** Why Sitewright can never own `path`, if so. Every path passes here before it is written or deleted. */
export function whyNotOwnable(path: string): string | undefined {
  if (path === CODEOWNERS_FILE) return undefined;
  const names = path.split('/');
  const [cluster = '', section = '', next] = names;
  if (!USUAL_PATH.test(path) && !names.every(isPlainName)) return 'it is not a relative path of plain names';
  if (cluster.startsWith('.') || !SECTIONS.includes(section) || next === undefined) {
    return `it is not under <cluster>/{${SECTIONS.join(',')}}/`;
  }
  if (section === 'flux' && folded(next) === 'flux-system') return 'flux-system belongs to "flux bootstrap"';
  return undefined;
}
