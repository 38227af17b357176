import fs from 'node:fs';
import { join } from 'node:path';
import { dump, loadAll } from 'js-yaml';
import { cilium, cluster, fleet, type Fleet, type FleetProps } from 'sitewright';
import { driftIn, type Drift } from '../../src/analysis/drift/drift.js';
import { diskFiles, memoryFiles } from '../../src/analysis/input/file-sets.js';
import { ParseCache, readSnapshot } from '../../src/analysis/input/snapshot.js';
import { compile } from '../../src/compile.js';
import { differencesAsText, isDeclared } from '../../src/render/drift.js';
import { FACTS_FILE } from '../../src/tree/facts.js';
import { asWritten } from '../../src/tree/records.js';
import { ROOT } from '../cli/project.js';
import { committedExamples } from '../integration/harness/committed-trees.js';
import { TODAY, type Json } from '../support/compile.js';

const examples = committedExamples(ROOT).map((name) => `examples/${name}/dist`);
export const COMMITTED = ['dist', ...examples].filter((path) => fs.existsSync(join(ROOT, path)));

export function yaml(...documents: readonly unknown[]): string {
  return documents.map((each) => dump(each)).join('---\n');
}

/** Files in memory. Each edit gives a new set. */
export class Files {
  constructor(
    readonly texts: ReadonlyMap<string, string>,
    private readonly cache = new ParseCache(),
  ) {}

  static of(root: Fleet): Files {
    const { diagnostics, output } = compile(root, { today: TODAY, expiry: 'error' });
    if (!output) throw new Error(diagnostics.map(({ code, message }) => `${code}: ${message}`).join('\n'));
    const texts = [...asWritten(output)].map(([path, content]): [string, string] => [
      path,
      Buffer.from(content).toString(),
    ]);
    return new Files(new Map(texts), output.cache);
  }

  static at(path: string): Files {
    const files = diskFiles(join(ROOT, path), path);
    return new Files(new Map(files.paths.map((each) => [each, Buffer.from(files.read(each)).toString()])));
  }

  /** Each cluster's objects, in a file of its own. */
  static plain(clusters: Record<string, readonly unknown[]>): Files {
    return new Files(new Map(Object.entries(clusters).map(([name, all]) => [`${name}/all.yaml`, yaml(...all)])));
  }

  get facts(): string {
    return this.text(FACTS_FILE);
  }

  text(path: string): string {
    const text = this.texts.get(path);
    if (text === undefined) throw new Error(`There is no file ${path}.`);
    return text;
  }

  documents(path: string): Json[] {
    return loadAll(this.text(path));
  }

  with(path: string, text: string): Files {
    return new Files(new Map([...this.texts, [path, text]]), this.cache);
  }

  without(pattern: RegExp): Files {
    return new Files(new Map([...this.texts].filter(([path]) => !pattern.test(path))), this.cache);
  }

  /** As a version of Sitewright that recorded no differences would have left it. */
  unrecorded(): Files {
    return this.with(FACTS_FILE, this.facts.replace(/^\* (?:differs|shared)\b.*\n/gm, ''));
  }

  replacing(path: string, old: string | RegExp, fresh: string): Files {
    const text = this.text(path).replace(old, fresh);
    if (text === this.text(path)) throw new Error(`${path} has no ${String(old)}.`);
    return this.with(path, text);
  }

  /** Changes the first object whose kind ends with `kind`. */
  editing(path: string, kind: string, change: (object: Json) => unknown): Files {
    const documents = this.documents(path);
    change(documents.find((each) => each.kind.endsWith(kind)));
    return this.with(path, yaml(...documents));
  }

  drift(): Drift {
    const files = memoryFiles(this.texts, '/dist', 'dist');
    const snapshot = readSnapshot(files, { multiCluster: true, cache: this.cache });
    const error = snapshot.notices.find(({ rule }) => rule.severity === 'error');
    if (error) throw new Error(error.message);
    return driftIn(snapshot, files);
  }

  findings(): string[] {
    return this.drift().diagnostics.map(({ code, message }) => `${code}: ${message}`);
  }

  /** Each finding's file, and the text of its line. */
  places(): string[] {
    return this.drift().diagnostics.map(({ position }) => {
      const path = position!.file.slice('/dist/'.length);
      return `${path}: ${this.texts.get(path)?.split('\n')[position!.line - 1].trim()}`;
    });
  }

  declared(): string {
    return differencesAsText(this.drift().differences.filter(isDeclared)).join('\n');
  }
}

export function treeOf(...include: FleetProps['include']): Files {
  return Files.of(fleet({ name: 'test', include }));
}

/** The clusters c0, c1 and so on, each with one of these versions of Cilium. */
export function clustersRunning(...versions: string[]) {
  return versions.map((version, at) =>
    cluster({
      name: `c${at}`,
      kubernetes: '1.34.3',
      podCidr: `10.${at}.0.0/16`,
      apiEndpoint: `192.0.2.${at + 1}:6443`,
      cni: cilium({ version }),
    }),
  );
}
