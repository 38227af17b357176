import { constants } from 'node:buffer';
import { spawnSync } from 'node:child_process';

/** git could not be started, or gave up. The message is git's own reason. */
export class GitFailure extends Error {
  constructor(
    message: string,
    readonly isNotInstalled: boolean = false,
  ) {
    super(message);
  }
}

export interface GitEntry {
  readonly type: 'file' | 'link' | 'submodule';
  readonly id: string;
}

const TYPE_OF_MODE: Readonly<Record<string, GitEntry['type']>> = { '120000': 'link', '160000': 'submodule' };

const ENVIRONMENT = {
  // A partial clone fetches what it lacks. Only newer versions know the first switch, so the second bars every transport.
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: 'none',
  GIT_LITERAL_PATHSPECS: '1',
  LC_ALL: 'C',
};

/** A hook in a linked work tree gets GIT_DIR alone, with which git would take any folder for the top. */
function environment(): NodeJS.ProcessEnv {
  const isInHook = process.env.GIT_INDEX_FILE !== undefined && process.env.GIT_WORK_TREE === undefined;
  return { ...process.env, ...ENVIRONMENT, ...(isInHook && { GIT_DIR: undefined }) };
}

function linesOf(output: Buffer): string[] {
  return output.toString().split('\n').slice(0, -1);
}

/** Reads commits, and never the work tree, the index or the network. Each method starts one process. */
export class Git {
  constructor(private readonly cwd: string) {}

  /** The path from the top of the repository to `cwd`, with a slash at its end unless it is empty. */
  prefix(): string {
    return this.run(['rev-parse', '--show-prefix']).toString().replace(/\n$/, '');
  }

  top(): string {
    return this.run(['rev-parse', '--show-toplevel']).toString().replace(/\n$/, '');
  }

  isShallow(): boolean {
    return this.ask(['rev-parse', '--is-shallow-repository']) === 'true';
  }

  remotes(): string[] {
    return linesOf(this.run(['remote']));
  }

  /** The id of the commit that `ref` names. It goes in on stdin, where it cannot be taken for an option. */
  commit(ref: string): string | undefined {
    if (ref === '' || /[\0\r\n]/.test(ref)) return undefined;
    return /^([\da-f]+) commit \d+$/.exec(this.ask(['cat-file', '--batch-check'], [`${ref}^{commit}`]) ?? '')?.[1];
  }

  mergeBase(first: string, second: string): string | undefined {
    return this.ask(['merge-base', first, second]);
  }

  /** All that is at or below `path` in a commit, by its path from the top. An empty `path` is the top. */
  entries(commit: string, path: string): Map<string, GitEntry> {
    const output = this.run(['ls-tree', '-r', '-z', '--full-tree', commit, '--', ...(path === '' ? [] : [path])]);
    const entries = new Map<string, GitEntry>();
    for (const [, mode = '', id = '', name = ''] of output.toString().matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g)) {
      entries.set(name, { type: TYPE_OF_MODE[mode] ?? 'file', id });
    }
    return entries;
  }

  sizes(ids: readonly string[]): Map<string, number> {
    return new Map(linesOf(this.run(['cat-file', '--batch-check', '--buffer'], ids)).map(readHeader));
  }

  contents(ids: readonly string[]): Map<string, Buffer> {
    const output = this.run(['cat-file', '--batch', '--buffer'], ids);
    const contents = new Map<string, Buffer>();
    for (let offset = 0; offset < output.length;) {
      const start = output.indexOf('\n', offset) + 1;
      const [id, size] = readHeader(output.toString('latin1', offset, start - 1));
      contents.set(id, output.subarray(start, start + size));
      offset = start + size + 1;
    }
    return contents;
  }

  /** For a question to which git says no by failing. */
  private ask(args: readonly string[], lines?: readonly string[]): string | undefined {
    try {
      return this.run(args, lines).toString().trim();
    } catch (error) {
      if (error instanceof GitFailure) return undefined;
      throw error;
    }
  }

  private run(args: readonly string[], lines: readonly string[] = []): Buffer {
    const { error, status, stdout, stderr } = spawnSync('git', args, {
      cwd: this.cwd,
      env: environment(),
      input: lines.map((line) => `${line}\n`).join(''),
      maxBuffer: constants.MAX_LENGTH,
      windowsHide: true,
    });
    if (status === 0) return stdout;
    if (error && status === null) throw new GitFailure(error.message, 'code' in error && error.code === 'ENOENT');
    const [, reason = `it stopped with status ${status}`] = /^(?:fatal|error): (.*)/m.exec(stderr.toString()) ?? [];
    throw new GitFailure(reason);
  }
}

function readHeader(line: string): [id: string, size: number] {
  const [id = '', , size] = line.split(' ');
  if (size === undefined) throw new GitFailure(`the object ${id} is missing`);
  return [id, Number(size)];
}
