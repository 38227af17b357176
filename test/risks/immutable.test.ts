import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { objectChanges } from '../../src/analysis/changes/objects.js';
import type { Json } from '../support/compile.js';
import { compare, foreign, object } from './support.js';
import { UPDATES } from './updates.js';

const risksOf = (before: Json, after: Json) => compare(foreign(before), foreign(after)).risks;

function update(title: string): [Json, Json] {
  const [, , before, after] = UPDATES.find(([each]) => each === title)!;
  return [before, after];
}

function annotated(body: Json, key: string, value: string): Json {
  return { ...body, metadata: { ...body.metadata, annotations: { [`kustomize.toolkit.fluxcd.io/${key}`]: value } } };
}

test.each(UPDATES)('%s is %s', (_, verdict, before, after) => {
  expect(risksOf(before, after).map(({ code }) => code)).toEqual(verdict === 'fixed' ? ['immutable-field'] : []);
});

test('the message gives the field and both values, and the id covers them', () => {
  const [before, after] = update('StatefulSet: a larger claim');
  const [{ id, message }] = risksOf(before, after);
  expect(message).toContain(
    'StatefulSet shop/web changes spec.volumeClaimTemplates[data].spec.resources.requests.storage (2Gi → 3Gi)',
  );
  // Users paste ids into their source, so a new form of one is a breaking change.
  expect(id).toMatchInlineSnapshot(`"immutable-field:shop/statefulset/web:d5bf4621"`);
  expect(risksOf(before, { ...after, spec: { replicas: 3, ...after.spec } })[0].id).toBe(id);
  expect(risksOf(after, before)[0].id).not.toBe(id);
});

test('a claim may grow', () => {
  const [larger, smaller] = update('PersistentVolumeClaim: shrinking');
  expect(risksOf(smaller, larger)).toEqual([]);
});

test('what Flux recreates or never updates is no risk, unless it holds data', () => {
  const [[job, newJob], [claim, newClaim]] = [update('Job: image'), update('PersistentVolumeClaim: class')];
  expect(risksOf(job, annotated(newJob, 'force', 'Enabled'))).toEqual([]);
  expect(risksOf(claim, annotated(newClaim, 'ssa', 'IfNotPresent'))).toEqual([]);
  expect(risksOf(claim, annotated(newClaim, 'force', 'enabled'))[0].message).toContain('Flux deletes it');
});

test("a Secret's values are never shown", () => {
  const [before, after] = ['hunter2', 'hunter3'].map((image) =>
    object('v1', 'Secret', { immutable: true, stringData: { image } }),
  );
  const shown = JSON.stringify([risksOf(before, after), objectChanges(foreign(before), foreign(after))]);
  expect(shown).toMatch(/data\.image.*stringData\.image/);
  expect(shown).not.toMatch(/hunter|aHVudGVy/);
});

test('an id is safe to paste, whatever the object is called', () => {
  const metadata = { name: `system:it's "odd"` };
  const [before, after] = update('ClusterRoleBinding: role').map((body) => ({ ...body, metadata }));
  expect(risksOf(before, after)[0].id).toMatch(/^[\w./:-]+$/);
});

test('no shape of object makes a detector throw', () => {
  const spec = fc.dictionary(
    fc.constantFrom('template', 'volumeClaimTemplates', 'containers', 'resources', 'scopes', 'selector'),
    fc.jsonValue({ maxDepth: 2 }),
  );
  fc.assert(
    fc.property(fc.constantFrom(...UPDATES), fc.oneof(spec, fc.jsonValue()), ([, , before], odd) => {
      risksOf(before, { ...before, spec: odd, data: odd, roleRef: odd });
    }),
    { seed: 1, numRuns: 500 },
  );
});
