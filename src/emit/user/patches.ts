import { toYaml } from '../../tree/yaml.js';
import { isPlainRecord } from '../../util/records.js';
import type { Patch } from '../layer.js';
import { groupOf, NEVER_PRUNED, PRUNE_KEY, type KubeObject } from '../objects.js';

/** What kustomize takes a missing namespace for, until a patch has added one. */
export const ASSUMED_NAMESPACE = 'default';

function operationsFor({ metadata: written }: KubeObject, { metadata }: KubeObject): object[] {
  const operations: object[] = [];
  const add = (path: string, value: unknown): unknown => operations.push({ op: 'add', path, value });
  if (metadata.annotations !== written.annotations) {
    if (!isPlainRecord(written.annotations)) add('/metadata/annotations', NEVER_PRUNED);
    else add(`/metadata/annotations/${PRUNE_KEY.replace('/', '~1')}`, 'disabled');
  }
  if (metadata.namespace !== undefined && !written.namespace) add('/metadata/namespace', metadata.namespace);
  const dropped = Object.keys(written).filter((field) => !Object.hasOwn(metadata, field));
  return [...operations, ...dropped.sort().map((field) => ({ op: 'remove', path: `/metadata/${field}` }))];
}

/** A target's fields are regular expressions, and an empty one matches anything. */
function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') || '^$';
}

/** The bytes of a copy never change, so kustomize makes the changes that `settled` decided on. */
export function patchFor(written: KubeObject, settled: KubeObject): Patch | undefined {
  const operations = operationsFor(written, settled);
  if (operations.length === 0) return undefined;
  const target = {
    group: literal(groupOf(written)),
    version: literal(written.apiVersion.slice(written.apiVersion.indexOf('/') + 1)),
    kind: literal(written.kind),
    name: literal(written.metadata.name),
    namespace: settled.metadata.namespace && literal(written.metadata.namespace || ASSUMED_NAMESPACE),
  };
  return { target, patch: toYaml([operations]) };
}
