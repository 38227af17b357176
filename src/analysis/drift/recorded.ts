import { quote, sentenceList } from '../../diagnostics/wording.js';
import { CLUSTER_WIDE } from '../../differences/layers.js';
import { isSecret } from '../../differences/meaning.js';
import { isPolicy } from '../../differences/policy.js';
import { isAsRecorded, isRecordedIn, isUndeclared, recordedText, whyIn } from '../../differences/records.js';
import type { FieldRecord, ObjectRecord, Why } from '../../differences/records.js';
import { clustersOf, differingKeys, rowsOf } from '../../differences/rows.js';
import { editIn, sealOf, type Edit } from '../../differences/seal.js';
import { canonicalJson } from '../../differences/spelling.js';
import type { Field } from '../../differences/types.js';
import { groupBy, sortedUnique } from '../../util/collections.js';
import { declareHint, UNDO_EDIT } from './hints.js';
import { describeRow, partsOf, positionIn } from './parts.js';
import type { Blame, Reporter } from './reporter.js';
import { editedByHand, undeclaredDifference } from './rules.js';
import type { Held } from './types.js';
import { contrast } from './wording.js';

// The compiler has recorded every difference that it wrote. Any other, and any value but the recorded one, is an edit.

const EDITED: Blame = { rule: editedByHand, hint: UNDO_EDIT };

function blameFor(why: Why): Blame | undefined {
  return isUndeclared(why.cause) ? { rule: undeclaredDifference, hint: declareHint(why) } : undefined;
}

function describeEdit(held: Held, key: string, record: FieldRecord, path: string): string {
  const [field, cluster] = [held.field(key), held.member.name];
  const author = record.cause === 'override' ? `the source, with the override ${quote(record.reason)},` : 'the source';
  const [has, had] = contrast([field?.text, recordedText(record, cluster)], isSecret(held.item));
  const gives = record.digests && isRecordedIn(record, cluster) ? (field ? 'another value' : 'one') : had;
  return `${describeRow([held])} differs in ${path}: ${cluster} has ${has}, but ${author} gives it ${gives}.`;
}

function checkFields(
  held: Held,
  row: readonly Held[],
  records: ReadonlyMap<string, FieldRecord>,
  reporter: Reporter,
): void {
  for (const [key, record] of records) {
    if (isAsRecorded(record, held, key)) continue;
    // The facts do not name a rule's peer, so one that is gone from every cluster has no name left.
    const [part] = partsOf(row, [key]);
    const path = part?.path ?? key.replace(/^(.*gress\w*)#\w+$/, 'an $1 rule');
    const position = part ? positionIn(held, part) : held.item.positionOf(['spec']);
    reporter.report({
      ...EDITED,
      message: describeEdit(held, key, record, path),
      position,
      isSecret: isSecret(held.item),
    });
  }
}

function describeBrokenSeal(held: Held, { sort, at }: Edit): string {
  const [object, cluster] = [describeRow([held]), held.member.name];
  if (!at) {
    const part = isPolicy(held.item) ? 'rule or field' : 'field';
    const what = sort === 'removed' ? `it has lost a ${part}` : `more than one ${part} differs`;
    return `${object} is not as the source gives it: in ${cluster} ${what}.`;
  }
  const { text = canonicalJson(at.value), rule } = at as Partial<Field>;
  const [has] = contrast([text], isSecret(held.item));
  const gives = sort === 'changed' ? 'another value' : 'none';
  const instead = sort === 'replaced' ? ` It stands in place of another ${rule ? 'rule' : 'field'}.` : '';
  return `${object} differs in ${at.path}: ${cluster} has ${has}, but the source gives it ${gives}.${instead}`;
}

function checkSeal(held: Held, seal: string, reporter: Reporter): void {
  if (sealOf(held.meaning) === seal) return;
  const edit = editIn(held.meaning, seal);
  reporter.report({
    ...EDITED,
    message: describeBrokenSeal(held, edit),
    position: held.item.positionOf(edit.at?.at),
    isSecret: isSecret(held.item),
  });
}

/** For an object that no cluster has any more. */
function describeId(id: string, namespace: string): string {
  const [sort = '', ...name] = id.split('/');
  const kind = sort === 'Policy' ? 'NetworkPolicy' : sort.replace(/\..*/, '');
  return `${kind} ${[...(name.length === 1 && kind !== 'Namespace' && namespace !== CLUSTER_WIDE ? [namespace] : []), ...name].join('/')}`;
}

/** Gives the objects that are where the compiler put them. `clusters` are those that still have the namespace. */
function checkPresence(
  id: string,
  row: readonly Held[],
  record: ObjectRecord,
  clusters: readonly string[],
  reporter: Reporter,
): Held[] {
  const expected = (record.in ?? clusters).filter((name) => clusters.includes(name));
  const kept = row.filter(({ member }) => expected.includes(member.name));
  const missing = expected.filter((name) => !clustersOf(row).includes(name));
  if (missing.length > 0 && kept.length > 0) reporter.absence(kept, missing, undefined, EDITED);
  else if (missing.length > 0) {
    const message = `${describeId(id, reporter.scope.circle.namespace)} is missing from ${sentenceList(missing)}.`;
    reporter.report({ ...EDITED, message, position: reporter.placeIn(missing[0] ?? '', undefined) });
  }
  for (const held of row.filter((each) => !kept.includes(each))) {
    const message = `${describeRow([held])} is in ${held.member.name}, but the source gives it only to ${sentenceList(record.in ?? [])}.`;
    reporter.report({ ...EDITED, message, position: held.item.positionOf(), isSecret: isSecret(held.item) });
  }
  const { cause } = record;
  if (cause && kept.length > 0) {
    const lacking = clusters.filter((name) => !expected.includes(name));
    const why = whyIn({ ...record, cause });
    reporter.absence(kept, lacking, why, lacking.length > 0 ? blameFor(why) : undefined);
  }
  return kept;
}

function checkObject(row: readonly Held[], record: ObjectRecord, reporter: Reporter): void {
  const records = new Map(Object.entries(record.fields ?? {}));
  for (const held of row) {
    if (record.seal !== undefined) checkSeal(held, record.seal, reporter);
    checkFields(held, row, records, reporter);
  }
  const whyOf = (key: string): Why | undefined => {
    const found = records.get(key);
    return found && whyIn(found);
  };
  for (const keys of groupBy(differingKeys(row), (key) => JSON.stringify(whyOf(key))).values()) {
    const why = whyOf(keys[0]);
    reporter.fields(row, keys, why, why ? blameFor(why) : EDITED);
  }
}

/** One finding for a cluster that has lost a namespace's whole layer, and not one for each object. Gives the others. */
function clustersWithLayer(records: ReadonlyMap<string, ObjectRecord>, reporter: Reporter): string[] {
  const { circle, holdings } = reporter.scope;
  const inLayers = holdings.filter(
    ({ item }) => item.path.split('/', 3).slice(1).join('/') === `namespaces/${circle.namespace}`,
  );
  return circle.members.flatMap(({ name }) => {
    if (inLayers.some(({ member }) => member.name === name)) return [name];
    const owed = inLayers.filter(({ id }) => records.get(id)?.in?.includes(name) ?? true);
    if (new Set(owed.map(({ id }) => id)).size < 2) return [name];
    const message = `Nothing of the namespace ${quote(circle.namespace)} is applied in ${name}.`;
    reporter.report({ ...EDITED, message, position: reporter.placeIn(name, undefined) });
    return [];
  });
}

export function compareRecorded(records: ReadonlyMap<string, ObjectRecord>, reporter: Reporter): void {
  const clusters = clustersWithLayer(records, reporter);
  const rowIds = new Map(
    [...records].flatMap(([row, { ids = {} }]) => Object.entries(ids).map(([name, id]) => [`${name} ${id}`, row])),
  );
  const holdings = reporter.scope.holdings.filter(({ member }) => clusters.includes(member.name));
  const rows = rowsOf(holdings, ({ member, id }) => rowIds.get(`${member.name} ${id}`));
  for (const id of sortedUnique([...rows.keys(), ...records.keys()])) {
    const record = records.get(id) ?? {};
    checkObject(checkPresence(id, rows.get(id) ?? [], record, clusters, reporter), record, reporter);
  }
}
