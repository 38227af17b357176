// Runs `drift --live` in this process, on a compiled tree and a dump that a test has changed.
import fs from 'node:fs';
import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import type { FleetProps } from 'sitewright';
import { runLiveDrift, type LiveDriftOptions } from '../../src/cli/reading/live-drift.js';
import { captured, folderWith, namespaceObject, treeOf, type Outcome } from '../review/support.js';
import type { Json } from '../support/compile.js';

export function runLive(cwd: string, options: Partial<LiveDriftOptions>): Promise<Outcome> {
  return captured(cwd, (session) =>
    runLiveDrift(session, { path: undefined, cluster: undefined, live: 'dump.yaml', format: 'text', ...options }),
  );
}

export interface Verdict {
  readonly status: number;
  readonly diagnostics: Json[];
  readonly notInDump?: string[];
  readonly codes: string[];
}

export async function verdictOf(cwd: string, options: Partial<LiveDriftOptions>): Promise<Verdict> {
  const { status, stdout } = await runLive(cwd, { ...options, format: 'json' });
  const printed = JSON.parse(stdout);
  return { status, ...printed, codes: printed.diagnostics.map(({ code }: Json) => code) };
}

/** The objects of one cluster, as if its tree had been applied. */
export class LiveCluster {
  constructor(
    readonly root: string,
    readonly name: string,
    public objects: Json[],
  ) {}

  /** `id` is `namespace/name`, or the name of a cluster-scoped object. */
  get(kind: string, id: string): Json {
    const idOf = ({ metadata }: Json) => [metadata.namespace, metadata.name].filter(Boolean).join('/');
    const found = this.objects.find((each) => each.kind === kind && idOf(each) === id);
    if (!found) throw new Error(`There is no ${kind} ${id}.`);
    return found;
  }

  edit(kind: string, id: string, change: (object: Json) => unknown): this {
    change(this.get(kind, id));
    return this;
  }

  add(...objects: object[]): this {
    this.objects.push(...objects);
    return this;
  }

  delete(kind: string, ...ids: string[]): this {
    const gone = ids.map((id) => this.get(kind, id));
    return this.keep((each) => !gone.includes(each));
  }

  keep(isKept: (object: Json) => boolean): this {
    this.objects = this.objects.filter(isKept);
    return this;
  }

  verdict(cluster: string = this.name): Promise<Verdict> {
    this.write();
    return verdictOf(this.root, { cluster });
  }

  text(): Promise<Outcome> {
    this.write();
    return runLive(this.root, { cluster: this.name });
  }

  private write(): void {
    const list = { apiVersion: 'v1', items: this.objects, kind: 'List' };
    fs.writeFileSync(join(this.root, 'dump.yaml'), JSON.stringify(list, undefined, 2));
  }
}

/** Compiles once, and gives a fresh copy of a cluster for each call. */
export function clustersOf(...include: FleetProps['include']): (name: string) => LiveCluster {
  const files = treeOf('dist', ...include);
  const root = folderWith(files);
  return (name) => {
    const applied = Object.entries(files).filter(
      ([path]) =>
        new RegExp(`^dist/${name}/(namespaces|platform)/`).test(path) && !path.endsWith('/kustomization.yaml'),
    );
    const objects = applied.flatMap(([, text]) => loadAll(Buffer.from(text as string).toString()));
    return new LiveCluster(root, name, [namespaceObject('default'), namespaceObject('kube-system'), ...objects]);
  };
}

export interface PodOptions {
  readonly ports?: readonly number[];
  readonly metadata?: object;
  readonly spec?: object;
  readonly phase?: string;
}

export function pod(
  id: string,
  labels: object,
  { ports = [], metadata, spec, phase = 'Running' }: PodOptions = {},
): Json {
  const [namespace, name] = id.split('/');
  const containers = [{ name: 'main', image: 'main', ports: ports.map((containerPort) => ({ containerPort })) }];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace, labels, ...metadata },
    spec: { containers, ...spec },
    status: { phase },
  };
}
