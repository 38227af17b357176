import { loadAll } from 'js-yaml';
import { fleet } from 'sitewright';
import type { Fleet, FleetProps } from 'sitewright';
import { compile } from '../../src/compile.js';
import type { Diagnostic } from '../../src/diagnostics/diagnostic.js';

/** Tests reach deep into manifests, and a wrong path fails their assertion. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Json = any;

export const TODAY = '2030-01-01';

const APPLIED = /^[^/]+\/(flux|platform|namespaces)\/(?!(.*\/)?kustomization\.yaml$)/;

/** A compiled tree, read back from its text as a reviewer or Flux would. */
export class Output {
  readonly files: ReadonlyMap<string, string>;

  constructor(
    readonly tree: ReadonlyMap<string, string | Uint8Array>,
    readonly warnings: readonly Diagnostic[],
  ) {
    this.files = new Map([...tree].map(([path, content]) => [path, Buffer.from(content).toString()]));
  }

  text(path: string): string {
    const text = this.files.get(path);
    if (text === undefined) throw new Error(`No file ${path} among:\n${[...this.files.keys()].join('\n')}`);
    return text;
  }

  documents(path: string): Json[] {
    return loadAll(this.text(path));
  }

  objects(cluster: string, kind?: string): Json[] {
    return [...this.files.keys()]
      .filter((path) => path.startsWith(`${cluster}/`) && APPLIED.test(path))
      .flatMap((path) => this.documents(path))
      .filter((object) => kind === undefined || object?.kind === kind);
  }

  /** `id` is `namespace/name`, or the bare name of a cluster-scoped object. */
  find(cluster: string, kind: string, id: string): Json {
    const idOf = ({ metadata }: Json) => [metadata.namespace, metadata.name].filter(Boolean).join('/');
    return this.objects(cluster, kind).find((object) => idOf(object) === id);
  }
}

/** Most tests need a mesh and no flow across it. Those about that warning call their mesh "idle". */
function isOfInterest({ code, message }: Diagnostic): boolean {
  return code !== 'unused-mesh' || message.includes('"idle"');
}

export function diagnosticsOf(root: Fleet): readonly Diagnostic[] {
  return compile(root, { today: TODAY, expiry: 'error' }).diagnostics.filter(isOfInterest);
}

/** Throws, with the diagnostics, unless the fleet compiles. */
export function outputOf(root: Fleet): Output {
  const { diagnostics, output } = compile(root, { today: TODAY, expiry: 'error' });
  if (!output) throw new Error(diagnostics.map(({ code, message }) => `${code}: ${message}`).join('\n'));
  return new Output(output.tree, diagnostics.filter(isOfInterest));
}

export function build(...include: FleetProps['include']): Output {
  return outputOf(fleet({ name: 'test', include }));
}

export function codesOf(...include: FleetProps['include']): string[] {
  return diagnosticsOf(fleet({ name: 'test', include })).map(({ code }) => code);
}
