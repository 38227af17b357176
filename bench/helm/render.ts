import { join } from 'node:path';
import { dump } from 'js-yaml';
import type { Command } from '../command.js';
import { parseTree } from '../tree.js';
import { ROOT, type Workspace } from '../workspace.js';
import type { ObjectsByCluster } from './compare.js';
import { valuesOf } from './values.js';

const CHART = join(ROOT, 'bench/helm/chart');

/** One file for each cluster is the cheapest output that Helm has: `--output-dir` opens a file for each object. */
const RENDER = 'exec helm template estate "$1" --values "$3.yaml" > "$2/$3.yaml"';

/** Writes each cluster's values. Gives the command that renders all clusters into `out`, so many at a time. */
export function prepareHelm(
  workspace: Workspace,
  clusters: ObjectsByCluster,
): (out: string, atOnce: number) => Command {
  // The largest first, so that two at a time end close together.
  const sorted = [...clusters].sort(([, a], [, b]) => b.length - a.length);
  const cwd = workspace.folder(
    Object.fromEntries(
      sorted.map(([name, objects]) => [`${name}.yaml`, dump(valuesOf(objects), { skipInvalid: true })]),
    ),
  );
  const stdin = sorted.map(([name]) => `${name}\n`).join('');
  return (out, atOnce) => ({
    argv: ['xargs', '-n', '1', '-P', String(atOnce), 'sh', '-c', RENDER, 'sh', CHART, out],
    cwd,
    stdin,
  });
}

export function renderedObjects(out: string): ObjectsByCluster {
  return new Map(
    Object.entries(parseTree(out)).map(([path, content]) => [
      path.replace(/\.yaml$/, ''),
      typeof content === 'string' ? [] : content,
    ]),
  );
}
