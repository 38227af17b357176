import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { node, run, type Command } from './command.js';
import type { Workspace } from './workspace.js';

/** The two imports that take longest, as the compiler spells them. */
const HEAVY_IMPORTS = {
  'cdk8s-plus-28': 'cdk8s-plus-28',
  '@kubernetes-models/cilium': '@kubernetes-models/cilium/cilium.io/v2/CiliumNetworkPolicy',
};

export function importHeavyPackages(workspace: Workspace): Command {
  const source = Object.values(HEAVY_IMPORTS).map((specifier) => `import '${specifier}';`);
  return node(workspace.root, '--input-type=module', '--eval', source.join(''));
}

/** V8's coverage names every script that ran, whether it was imported or required, and on whichever thread. */
export function heavyPackagesLoadedBy(workspace: Workspace, command: Command): string[] {
  const folder = workspace.folder();
  run(workspace, { ...command, env: { ...command.env, NODE_V8_COVERAGE: folder } });
  const scripts = readdirSync(folder).flatMap(
    (name) => (JSON.parse(readFileSync(join(folder, name), 'utf8')) as { result: { url: string }[] }).result,
  );
  return Object.keys(HEAVY_IMPORTS).filter((name) => scripts.some(({ url }) => url.includes(`/node_modules/${name}/`)));
}
