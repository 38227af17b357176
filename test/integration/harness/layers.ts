import { existsSync, statSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { valueAt } from '../../../src/util/records.js';
import { filesUnder, isYaml } from './files.js';
import { type Build, build, BuildFailure, type KubeObject, kustomizationIn, scan } from './kustomize.js';

/** What one Flux Kustomization applies. */
export interface Layer extends Build {
  readonly name: string;
  readonly decrypts: boolean;
}

export type Report = (problem: string) => void;

/** These change what Flux applies. Ignoring one would mean judging other objects than the cluster gets. */
const UNMODELLED_FIELDS = [
  'commonMetadata',
  'components',
  'images',
  'kubeConfig',
  'namePrefix',
  'nameSuffix',
  'patches',
  'postBuild',
  'targetNamespace',
];

/** The YAML files that source-controller leaves out of a Git artifact by default. */
const DROPPED_BY_FLUX = [
  '.drone.yml',
  '.flux.yaml',
  '.gitlab-ci.yml',
  '.goreleaser.yml',
  '.sops.yaml',
  '.travis.yml',
  'appveyor.yml',
  'cloudbuild.yaml',
  'codeship-services.yml',
  'codeship-steps.yml',
];

const NOTHING: Build = { manifests: [], files: [] };

/** The cluster's root, then each layer after those that it depends on. Both folders are absolute. */
export function readLayers(repository: string, cluster: string, report: Report): Layer[] {
  const root = readRoot(join(cluster, 'flux'), report);
  const declared = root.manifests.map(({ object }) => object).filter(isFluxKustomization);
  const layers = inDependencyOrder(declared, report).map((object) => readLayer(repository, object, report));
  checkCoverage(repository, cluster, layers, report);
  return [root, ...layers];
}

function isFluxKustomization({ apiVersion, kind }: KubeObject): boolean {
  return kind === 'Kustomization' && apiVersion.startsWith('kustomize.toolkit.fluxcd.io/');
}

function isInside(folder: string, path: string): boolean {
  return relative(folder, path).split(sep)[0] !== '..';
}

function tryBuild(name: string, resources: readonly string[], report: Report): Build {
  try {
    return resources.length > 0 ? build(resources) : NOTHING;
  } catch (error) {
    if (!(error instanceof BuildFailure)) throw error;
    report(`${name}: ${error.message}`);
    return NOTHING;
  }
}

function readRoot(folder: string, report: Report): Layer {
  const name = 'flux-system';
  if (kustomizationIn(folder)) report(`${name}: flux/ has a kustomization file, which would hide Flux's own folder`);
  // `flux bootstrap` writes flux-system/, and it is not ours to judge.
  const resources = existsSync(folder) ? scan(folder).filter((path) => !isInside(join(folder, name), path)) : [];
  if (resources.length === 0) report(`${name}: flux/ holds nothing to apply`);

  const built = tryBuild(name, resources, report);
  for (const { object } of built.manifests) {
    if (!isFluxKustomization(object))
      report(`${name}: ${object.kind} ${object.metadata.name} does not belong in flux/`);
  }
  return { name, decrypts: false, ...built };
}

function inDependencyOrder(declared: readonly KubeObject[], report: Report): KubeObject[] {
  const ordered = new Set<KubeObject>();
  const visit = (object: KubeObject, waiting: readonly KubeObject[]): void => {
    if (ordered.has(object)) return;
    if (waiting.includes(object)) {
      const cycle = [...waiting.slice(waiting.indexOf(object)), object].map(({ metadata }) => metadata.name);
      return report(`${object.metadata.name}: dependsOn forms a cycle: ${cycle.join(' -> ')}`);
    }
    const dependsOn = valueAt(object, 'spec', 'dependsOn');
    for (const { name, namespace = object.metadata.namespace } of Array.isArray(dependsOn) ? dependsOn : []) {
      const found = declared.find(({ metadata }) => metadata.name === name && metadata.namespace === namespace);
      const isRoot = name === 'flux-system' && namespace === 'flux-system';
      if (found) visit(found, [...waiting, object]);
      else if (!isRoot) report(`${object.metadata.name}: depends on ${namespace}/${name}, which does not exist`);
    }
    ordered.add(object);
  };
  for (const object of declared) visit(object, []);
  return [...ordered];
}

function readLayer(repository: string, object: KubeObject, report: Report): Layer {
  const { name } = object.metadata;
  const decrypts = valueAt(object, 'spec', 'decryption', 'provider') === 'sops';
  for (const field of UNMODELLED_FIELDS) {
    if (valueAt(object, 'spec', field) !== undefined) report(`${name}: the judge does not model spec.${field}`);
  }

  const path = String(valueAt(object, 'spec', 'path') ?? '.');
  const folder = join(repository, path);
  if (!isInside(repository, folder) || !existsSync(folder) || !statSync(folder).isDirectory()) {
    report(`${name}: spec.path "${path}" is not a folder of the repository`);
    return { name, decrypts, ...NOTHING };
  }
  return { name, decrypts, ...tryBuild(name, scan(folder), report) };
}

function checkCoverage(repository: string, cluster: string, layers: readonly Layer[], report: Report): void {
  const reached = new Set(layers.flatMap(({ files }) => files));
  const yamlIn = (...parts: string[]) => parts.flatMap((part) => filesUnder(join(cluster, part))).filter(isYaml);
  const reportFile = (file: string, problem: string) => report(`${relative(repository, file)}: ${problem}`);

  for (const file of yamlIn('platform', 'namespaces')) {
    if (!reached.has(file)) reportFile(file, 'no layer reaches this file');
  }
  for (const file of yamlIn('bootstrap', 'reference')) {
    if (reached.has(file)) reportFile(file, 'a layer reaches this file, which must never be applied');
  }
  for (const file of [...yamlIn('flux'), ...reached]) {
    if (DROPPED_BY_FLUX.includes(basename(file))) reportFile(file, 'Flux drops files of this name');
  }
}
