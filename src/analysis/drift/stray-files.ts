import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { groupBy } from '../../util/collections.js';
import { conflictingObjects, kustomizationNotBuilt, notApplied } from '../input/rules.js';
import type { FileSet, Notice } from '../input/types.js';
import { diagnosticOf } from '../notices.js';
import { MOVE_TO_SOURCE } from './hints.js';
import { editedByHand } from './rules.js';
import { contentOf } from './stray-content.js';
import type { Scope } from './types.js';

/** The compiler writes nothing that gives one of these. */
const SIGNS_OF_AN_EDIT = [conflictingObjects, kustomizationNotBuilt, notApplied];

/**
 * Some edits show in no object, such as a file that nothing lists or `images` in a kustomization. In a shared namespace
 * they are drift, unless every cluster has the same there. Other notices stay the warnings that they are.
 */
export function withStrayFiles(notices: readonly Notice[], scopes: readonly Scope[], files: FileSet): Diagnostic[] {
  const signs = notices.filter(({ rule }) => SIGNS_OF_AN_EDIT.includes(rule));
  const strays = new Set<Notice>();
  for (const { circle } of signs.length > 0 ? scopes.filter(({ records }) => records) : []) {
    const inLayers = circle.members.flatMap(({ name }) => {
      const layer = `${name}/namespaces/${circle.namespace}`;
      const folder = files.locate(layer);
      return signs.flatMap((notice) => {
        const { file } = notice.position();
        const below = file.slice(folder.length).replaceAll('\\', '/');
        if (!file.startsWith(folder) || !below.startsWith('/')) return [];
        const what = [notice.rule.code, below, contentOf(notice, layer + below, layer, files)].join(' ');
        return [{ notice, name, what }];
      });
    });
    for (const alike of groupBy(inLayers, ({ what }) => what).values()) {
      const isEverywhere = new Set(alike.map(({ name }) => name)).size === circle.members.length;
      if (!isEverywhere) for (const { notice } of alike) strays.add(notice);
    }
  }
  return notices.map((notice) => {
    if (!strays.has(notice)) return diagnosticOf(notice);
    const hint = notice.rule === notApplied ? notice.hint : MOVE_TO_SOURCE;
    return { ...diagnosticOf(notice), code: editedByHand.code, severity: editedByHand.severity, hint };
  });
}
