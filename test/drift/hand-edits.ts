import fc from 'fast-check';
import type { Json } from '../support/compile.js';
import { yaml, type Files } from './support.js';

// Edits to one cluster's files that surely change what they mean, made without any of the code under test.

type Path = readonly (string | number)[];

export interface Edit {
  readonly files: Files;
  readonly description: string;
  readonly cluster: string;
  /** Every finding names one of these. */
  readonly names: readonly string[];
  /** Set for a change to one field outside a policy's rules: its key, and the new value. */
  readonly field?: readonly [key: string, value: unknown];
}

export const editChoice = fc.record({
  sort: fc.constantFrom('change', 'change', 'change', 'remove', 'remove', 'add', 'rule', 'drop', 'copy', 'file'),
  file: fc.nat(),
  object: fc.nat(),
  field: fc.nat(),
});

export type Choice = typeof editChoice extends fc.Arbitrary<infer T> ? T : never;

const pick = <T>(items: readonly T[], at: number): T => items[at % items.length];

function pathsIn(value: Json, path: Path = []): Path[] {
  if (typeof value !== 'object' || value === null) return [path];
  return [
    path,
    ...Object.keys(value).flatMap((key) => pathsIn(value[key], [...path, Array.isArray(value) ? +key : key])),
  ];
}

const at = (value: Json, path: Path): Json => path.reduce((each, key) => each[key], value);

/** What pairs objects, and the annotation that is only a comment. */
const UNTOUCHED = /^(?:apiVersion|kind|metadata|metadata\.(?:name|namespace)|)$|sitewright\.dev\/reasons/;

/** Leaving these out may say the same by default. */
const DEFAULTED = /\.(?:protocol|targetPort|policyTypes(?:\.\d)?|resources)$|^spec\.podSelector$/;

/** A peer without a namespace is in the policy's own. */
function namesOwnNamespace(object: Json, path: Path): boolean {
  const own = JSON.stringify(object.metadata.namespace);
  const text = JSON.stringify(at(object, path));
  return path.at(-1) === 'namespaceSelector'
    ? text.includes(own)
    : path.at(-1) === 'io.kubernetes.pod.namespace' && text === own;
}

/** These say which item of a list is meant, so a change to one removes an item and adds another. */
const NAMES_AN_ITEM = /\.\d+\.(?:name|mountPath|topologyKey|metadata\.name)$/;

function changed(value: Json): Json {
  if (typeof value === 'boolean') return !value;
  return typeof value === 'number' ? value + 7 : `${value ?? ''}7`;
}

function editObject(object: Json, { sort, field }: Choice): Pick<Edit, 'description' | 'field'> | undefined {
  const isPolicy = object.kind.endsWith('NetworkPolicy');
  const isCilium = object.kind.startsWith('Cilium');
  const paths = pathsIn(object).filter((path) => !UNTOUCHED.test(path.join('.')));
  if (sort === 'rule' && isPolicy) {
    const rule = isCilium ? { toCIDR: ['100.64.7.0/24'] } : { to: [{ ipBlock: { cidr: '100.64.7.0/24' } }] };
    object.spec.egress = [rule, ...(object.spec.egress ?? [])];
    return { description: 'adding a rule' };
  }
  const fits: Record<string, (path: Path, value: Json) => boolean> = {
    change: (_, value) => typeof value !== 'object' || value === null,
    remove: (path) =>
      !DEFAULTED.test(path.join('.')) && !namesOwnNamespace(object, path) && !(isPolicy && path[0] === 'metadata'),
    add: (path, value) => typeof value === 'object' && value !== null && !Array.isArray(value),
  };
  const candidates = paths.filter((path) => fits[sort]?.(path, at(object, path)));
  if (candidates.length === 0) return undefined;
  const path = pick(candidates, field);
  const [parent, key] = [at(object, path.slice(0, -1)), path.at(-1)!];
  const description = `${sort} at ${path.join('.')}`;
  if (sort === 'add') parent[key].extra = 'x';
  else if (sort === 'change') parent[key] = changed(parent[key]);
  else if (Array.isArray(parent)) parent.splice(key as number, 1);
  else delete parent[key];
  const isOneField = sort === 'change' && !isPolicy && !NAMES_AN_ITEM.test(path.join('.'));
  return {
    description,
    field: isOneField ? [String(path.findLast((step) => typeof step === 'string')), parent[key]] : undefined,
  };
}

/** Undefined where the choice does not fit, as when no namespace is shared. */
export function handEdit(files: Files, choice: Choice): Edit | undefined {
  const layers = [...files.facts.matchAll(/^\* shared\/(\S+) (.*)$/gm)].flatMap(([, namespace, groups]) =>
    (JSON.parse(groups) as string[][])
      .flatMap((clusters) => (clusters.length > 1 ? clusters : []))
      .flatMap((cluster) => [`${cluster}/namespaces/${namespace}/`, `${cluster}/flux/ns-${namespace}.yaml`]),
  );
  const paths = [...files.texts.keys()].filter(
    (path) => layers.some((layer) => path.startsWith(layer)) && !path.endsWith('/kustomization.yaml'),
  );
  if (paths.length === 0) return undefined;
  const path = pick(paths, choice.file);
  const documents = files.documents(path);
  const object = pick(documents, choice.object);
  const { name } = object.metadata;
  const [cluster, section, layer] = path.split('/');
  const namespace = section === 'flux' ? name.slice('ns-'.length) : layer;
  const edit = (description: string, edited: Files, names: string[]): Edit => {
    return { description: `${description} in ${object.kind} ${name} of ${path}`, files: edited, cluster, names };
  };

  const everything = [...documents.map(({ metadata }) => metadata.name), path, namespace];
  if (choice.sort === 'file') return edit('deleting the file', files.without(new RegExp(`^${path}$`)), everything);
  if (choice.sort === 'drop') {
    return edit('deleting', files.with(path, yaml(...documents.filter((each) => each !== object))), [name, namespace]);
  }
  if (choice.sort === 'copy') {
    if (section === 'flux' || object.kind === 'Namespace') return undefined;
    const copy = { ...object, metadata: { ...object.metadata, name: 'extra' } };
    return edit('copying', files.with(path, yaml(...documents, copy)), ['extra']);
  }
  const made = editObject(object, choice);
  // A Kustomization that loses its path applies nothing, which is more than one field.
  const losesLayer = section === 'flux' && /at spec(?:\.path)?$/.test(made?.description ?? '');
  const result =
    made && edit(made.description, files.with(path, yaml(...documents)), losesLayer ? [namespace] : [name]);
  return result && { ...result, field: losesLayer ? undefined : made.field };
}
