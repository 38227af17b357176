import { toDiagnostic, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { PropPath, Rule } from '../diagnostics/rule.js';
import type { Manifest, Notice } from './input/types.js';

/** As a peer is named: the parts that there are, with slashes between. */
export function pathOf(...parts: readonly (string | undefined)[]): string {
  return parts.filter((part) => part !== undefined).join('/');
}

export function describeManifest({ kind, namespace, name }: Manifest, cluster: string | undefined): string {
  return `${kind} ${pathOf(cluster, namespace, name)}`;
}

export interface Remark {
  readonly rule: Rule;
  readonly field?: PropPath;
  /** Follows the object's name, as in "selects no pod." */
  readonly says: string;
  readonly hint: string;
}

export function noticeOn(manifest: Manifest, cluster: string | undefined, { rule, field, says, hint }: Remark): Notice {
  const object = describeManifest(manifest, cluster);
  const position = (): ReturnType<Notice['position']> => manifest.positionOf(field);
  return { rule, cluster, object, message: `${object} ${says}`, hint, manifest, field, position };
}

export function diagnosticOf(notice: Notice): Diagnostic {
  const { rule, message, hint } = notice;
  return toDiagnostic(rule, { at: { origin: () => notice.position() }, message, hint });
}
