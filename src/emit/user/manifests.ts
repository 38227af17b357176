import { readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { originAt } from '../../diagnostics/position.js';
import type { Report, Rule } from '../../diagnostics/rule.js';
import { closest, messageOf, quote } from '../../diagnostics/wording.js';
import type { App, Instance } from '../../plan/types.js';
import { readYamlDocuments } from '../../tree/read-yaml.js';
import { toYaml } from '../../tree/yaml.js';
import { asList, getOrAdd, sortedBy } from '../../util/collections.js';
import { isPlainRecord } from '../../util/records.js';
import type { Entry, LayerFile, Patch } from '../layer.js';
import { groupOf, NEVER_PRUNED, PRUNE_KEY, settled, type KubeObject } from '../objects.js';
import { MANIFESTS_APP } from '../rules/emitted.js';
import { unpacked, whyNotAnObject } from './documents.js';
import { copyNames, filesAt, neighboursOf, type FoundFile } from './manifest-paths.js';

const SETTINGS = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n';

export const manifestNotFound: Rule = {
  code: 'manifest-not-found',
  severity: 'error',
  why: "If a path that leads to nothing were skipped, the app's objects would leave the tree and Flux would delete them.",
  example: {
    source: MANIFESTS_APP.replace('.yaml', '.yml'),
    files: { 'web.yaml': SETTINGS },
    fix: ['web.yml', 'web.yaml'],
  },
};

export const invalidManifest: Rule = {
  code: 'invalid-manifest',
  severity: 'error',
  why: 'One file that kustomize cannot build stops Flux from applying anything in the namespace, policy included.',
  example: {
    source: MANIFESTS_APP,
    files: { 'web.yaml': SETTINGS.replace('kind', 'knd') },
    fix: ['knd', 'kind'],
  },
};

const NOT_AN_OBJECT =
  'Each document needs a readable apiVersion, kind and metadata.name. Keep other YAML out of manifests, and let SOPS encrypt only data and stringData.';

/** The bytes of a copy never change, so kustomize makes the changes that `settled` decided on. */
function patchFor(written: KubeObject, { metadata }: KubeObject): Patch[] {
  const operations: object[] = [];
  const add = (path: string, value: unknown): unknown => operations.push({ op: 'add', path, value });
  if (metadata.annotations !== written.metadata.annotations) {
    if (!isPlainRecord(written.metadata.annotations)) add('/metadata/annotations', NEVER_PRUNED);
    else add(`/metadata/annotations/${PRUNE_KEY.replace('/', '~1')}`, 'disabled');
  }
  if (metadata.namespace !== undefined && !written.metadata.namespace) add('/metadata/namespace', metadata.namespace);
  if (operations.length === 0) return [];
  // A target's fields are regular expressions, and to kustomize a missing namespace is "default".
  const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const target = {
    group: literal(groupOf(written)) || undefined,
    version: literal(written.apiVersion.slice(written.apiVersion.indexOf('/') + 1)),
    kind: literal(written.kind),
    name: literal(metadata.name),
    namespace: metadata.namespace && literal(written.metadata.namespace || 'default'),
  };
  return [{ target, patch: toYaml([operations]) }];
}

/** Reads users' manifests, each file once however many clusters it goes to. */
export class Manifests {
  private readonly parsed = new Map<string, { bytes: Uint8Array } & ReturnType<typeof readYamlDocuments>>();
  /** The apps that a reported mistake has cost some objects. */
  readonly incomplete = new Set<App>();

  constructor(private readonly report: Report) {}

  filesOf({ app, props }: Instance): LayerFile[] {
    const found = asList(props.manifests).flatMap((path) => this.find(app, path));
    const distinct = [
      ...new Map(sortedBy(found, ({ relative }) => relative).map((file) => [file.path, file])).values(),
    ];
    const files = [...copyNames(app.name, distinct)].flatMap(([{ path }, name]) => this.copy(app, path, name));
    if (files.length === 0 && props.manifests !== undefined && !this.incomplete.has(app)) {
      this.refuse(app, `The manifests of ${quote(app.id)} hold no object.`, 'Name the files that do.');
    }
    return sortedBy(files, ({ name }) => name);
  }

  private refuse(app: App, message: string, hint: string): [] {
    this.incomplete.add(app);
    this.report(manifestNotFound, { at: app, prop: ['manifests'], message, hint });
    return [];
  }

  private find(app: App, given: string | URL): FoundFile[] {
    const shown = quote(String(given));
    let path = '';
    try {
      const folder = dirname(app.origin()?.file ?? '.');
      path = typeof given === 'string' ? resolve(folder, given) : fileURLToPath(given);
      const files = filesAt(path);
      if (files.length > 0) return files;
      return this.refuse(app, `${shown} holds no .yaml, .yml or .json file.`, 'Name the files, or their folder.');
    } catch (error) {
      const { code, path: failed } = error as NodeJS.ErrnoException;
      if (code !== 'ENOENT' || failed !== path) return this.refuseUnreadable(app, shown, error);
      const meant = closest(basename(path), neighboursOf(path));
      const hint = meant ? `Did you mean ${quote(meant)}?` : 'A relative path starts at the file that calls app().';
      return this.refuse(app, `There is no file or folder ${shown}.`, hint);
    }
  }

  private refuseUnreadable(app: App, shown: string, error: unknown): [] {
    return this.refuse(app, `Cannot read ${shown}: ${messageOf(error)}.`, 'Make it a file or folder that can be read.');
  }

  private copy(app: App, path: string, name: string): LayerFile[] {
    const at = (line: number, column?: number): Entry['place']['at'] => ({
      origin: originAt(path, line, column),
      waivers: app.waivers,
    });
    const invalid = (subject: Entry['place']['at'], message: string, hint: string): [] => {
      this.incomplete.add(app);
      this.report(invalidManifest, { at: subject, other: app, message, hint });
      return [];
    };
    let bytes: Uint8Array;
    try {
      bytes = this.parsed.get(path)?.bytes ?? readFileSync(path);
    } catch (error) {
      return this.refuseUnreadable(app, quote(basename(path)), error);
    }
    const file = getOrAdd(this.parsed, path, () => ({ bytes, ...readYamlDocuments(bytes) }));
    if ('problem' in file) {
      const { line, column, message, hint } = file.problem;
      return invalid(at(line, column), message, hint);
    }

    const entries: Entry[] = [];
    const patches: Patch[] = [];
    for (const { value: document, line } of file.documents) {
      for (const value of unpacked(document)) {
        const problem = whyNotAnObject(value);
        const written = value as KubeObject;
        if (/^kustomization\.ya?ml$/.test(basename(path)) && !String(written?.apiVersion).includes('fluxcd')) {
          const hint = 'Name the plain manifests, or the saved output of "kustomize build".';
          invalid(at(line), 'Manifests are copied, not built, so this kustomization would be ignored.', hint);
        } else if (problem !== undefined) {
          invalid(at(line), `This is not a Kubernetes object: it ${problem}.`, NOT_AN_OBJECT);
        } else {
          const object = settled(written, app.namespace.name);
          entries.push({ object, place: { at: at(line) }, app, origin: 'manifests' });
          patches.push(...patchFor(written, object));
        }
      }
    }
    return entries.length > 0 ? [{ name, entries, copy: { bytes, patches } }] : [];
  }
}
