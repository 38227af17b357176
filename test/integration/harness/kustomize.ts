import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { load } from 'js-yaml';
import { isYaml, readYaml } from './files.js';
import { pathOf } from './judges.js';

export interface KubeObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly namespace?: string };
  readonly [field: string]: unknown;
}

export interface Manifest {
  /** As kustomize wrote it. This is what the API server gets. */
  readonly text: string;
  readonly object: KubeObject;
}

export interface Build {
  readonly manifests: readonly Manifest[];
  /** Every file that went into it. */
  readonly files: readonly string[];
}

/** The tree's fault, as opposed to the harness's. */
export class BuildFailure extends Error {}

export function kustomizationIn(folder: string): string | undefined {
  return ['kustomization.yaml', 'kustomization.yml', 'Kustomization']
    .map((name) => join(folder, name))
    .find(existsSync);
}

/** What Flux takes from a folder: its kustomization if it has one, or else every YAML file and kustomization below. */
export function scan(folder: string): string[] {
  if (kustomizationIn(folder)) return [folder];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? scan(path) : [path].filter(isYaml);
  });
}

export function build(resources: readonly string[]): Build {
  const files = resources.flatMap((resource) => filesOf(resource, []));
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'sitewright-kustomize-')));
  try {
    const kustomization = { resources: resources.map((resource) => relative(folder, resource)) };
    writeFileSync(join(folder, 'kustomization.yaml'), JSON.stringify(kustomization));
    // Flux lifts the load restriction too.
    const args = ['build', '--load-restrictor=LoadRestrictionsNone', folder];
    const result = spawnSync(pathOf('kustomize'), args, { encoding: 'utf8', env: {}, maxBuffer: Infinity });
    if (result.error) throw result.error;
    if (result.status !== 0) throw new BuildFailure(`kustomize failed: ${result.stderr.trim()}`);
    // kustomize indents every block scalar, so a line of three dashes is always a separator.
    const documents = result.stdout.split(/(?<=\n)---\n/).filter((text) => text.trim() !== '');
    return { manifests: documents.map((text) => ({ text, object: readObject(text) })), files };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function readObject(text: string): KubeObject {
  // kustomize breaks lines at U+2028 and U+2029, even before a closing quote. js-yaml reads YAML 1.2, which does not.
  const asYaml12 = text.replace(/[\u2028\u2029]+('?)/g, (_breaks, quote) => quote || '\n');
  try {
    // Keys that differed only by those breaks are now equal. The server gets `text`, where they are not.
    return load(asYaml12, { json: true }) as KubeObject;
  } catch (error) {
    throw new BuildFailure(`kustomize wrote a document that cannot be read: ${error}`);
  }
}

function filesOf(resource: string, parents: readonly string[]): string[] {
  if (statSync(resource).isFile()) return [resource];
  const file = kustomizationIn(resource);
  // kustomize itself reports a cycle, and a folder that it cannot build.
  if (!file || parents.includes(resource)) return [];

  const { resources, components, bases, ...rest } = readKustomization(file);
  const listed = stringsIn([resources, components, bases]).flatMap((entry) => {
    const path = resolve(resource, entry);
    // Checked before kustomize runs, since it would take the entry for a URL and try to fetch it.
    if (!existsSync(path)) throw new BuildFailure(`a kustomization lists "${entry}", which is not in the repository`);
    return filesOf(path, [...parents, resource]);
  });
  // Patches and generators name their files in many fields, some as `key=file`.
  const mentioned = stringsIn(rest).map((text) => resolve(resource, text.slice(text.indexOf('=') + 1)));
  return [file, ...listed, ...mentioned.filter((path) => isYaml(path) && existsSync(path))];
}

function readKustomization(file: string): Record<string, unknown> {
  try {
    return { ...(readYaml(file)[0] as object) };
  } catch (error) {
    throw new BuildFailure(`a kustomization is not YAML: ${error}`);
  }
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
