import { spawnSync } from 'node:child_process';
import { UsageError } from './settings.js';

export interface Program {
  /** A command that fails unless the right program is installed. */
  readonly probe: readonly [string, ...string[]];
  readonly install: string;
}

function fromCondaForge(name: string): string {
  return `micromamba create -y -p /tmp/${name} --override-channels -c conda-forge ${name} && export PATH=/tmp/${name}/bin:$PATH`;
}

export const HELM: Program = { probe: ['helm', 'version', '--short'], install: fromCondaForge('kubernetes-helm') };
export const GIT: Program = { probe: ['git', '--version'], install: fromCondaForge('git') };
export const GNU_TIME: Program = { probe: ['time', '--version'], install: fromCondaForge('time') };
export const TIMEOUT: Program = { probe: ['timeout', '--version'], install: fromCondaForge('coreutils') };

/** Throws, with the command that installs it, if the program is missing. */
export function versionOf({ probe: [name, ...args], install }: Program, env: NodeJS.ProcessEnv): string {
  const { status, stdout } = spawnSync(name, args, { encoding: 'utf8', env });
  if (status === 0) return stdout.trim();
  throw new UsageError(
    `The benchmark needs ${name} on PATH, and "${name} ${args.join(' ')}" failed. To install it:\n  ${install}`,
  );
}
