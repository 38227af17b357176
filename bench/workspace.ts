import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

export type Files = Readonly<Record<string, string>>;

/**
 * A temporary folder for inputs and outputs. Nothing in it is deleted before the end, because a file system that has
 * just freed many files can be several times slower to create new ones.
 */
export class Workspace {
  readonly root: string = realpathSync(mkdtempSync(join(tmpdir(), 'sitewright-bench-')));

  /** For every program that is started, so that none sees the user's clusters, plugins or git settings. */
  readonly env: NodeJS.ProcessEnv;

  constructor() {
    symlinkSync(join(ROOT, 'node_modules'), join(this.root, 'node_modules'), 'junction');
    const home = this.folder({ empty: '' });
    const inherited = Object.entries(process.env).filter(([name]) => !/^(CDK8S_|HELM_|GIT_|TSX_|NODE_)/.test(name));
    this.env = {
      ...Object.fromEntries(inherited),
      CDK8S_CHECK_UPGRADE: 'false',
      KUBECONFIG: join(home, 'empty'),
      HELM_CACHE_HOME: home,
      HELM_CONFIG_HOME: home,
      HELM_DATA_HOME: home,
      GIT_CONFIG_GLOBAL: join(home, 'empty'),
      GIT_CONFIG_NOSYSTEM: '1',
      // As on a fresh CI machine, the source is transpiled on every run.
      TSX_DISABLE_CACHE: '1',
    };
  }

  /** A new folder that holds `files`. */
  folder(files: Files = {}): string {
    const folder = mkdtempSync(join(this.root, 'case-'));
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    return folder;
  }

  remove(): void {
    rmSync(this.root, { recursive: true, force: true });
  }
}
