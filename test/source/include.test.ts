import { describe, expect, test } from '@jest/globals';
import { allow, app, cluster, fleet, namespace, world } from 'sitewright';
import { build, codesOf, outputOf } from '../support/compile.js';
import { east, image, mesh, shop } from '../support/fleet.js';
import * as shopModule from './modules/shop.js';

const { db, web, flows } = shopModule;

describe('include', () => {
  const expected = build(db, web, ...flows.outside).files;

  test.each<[string, object[]]>([
    ['nested arrays', [[db, [[web]]], [], flows.outside]],
    ['a module', [shopModule]],
    ['a module that a loader made CommonJS', [Object.defineProperty({ ...shopModule }, '__esModule', { value: true })]],
    ['a record', [{ db, web, flows }]],
    ['a set and a map', [new Set([db, web]), new Map([['flows', flows]])]],
    ['the same handle more than once', [shopModule, web, [web, shop, east]]],
  ])('takes %s', (_, include) => {
    const output = build(...include);
    expect(output.warnings).toEqual([]);
    expect(output.files).toEqual(expected);
  });

  test('takes a list that holds itself', () => {
    const list: object[] = [db, web, flows];
    list.push(list, list);
    expect(build(list).files).toEqual(expected);
  });

  test('brings in sites, clusters and namespaces by reference, but no mesh', () => {
    expect([...expected.keys()]).toEqual(
      expect.arrayContaining(['east/namespaces/shop/namespace.yaml', 'west/namespaces/shop/namespace.yaml']),
    );
    const values = (...include: object[]) => build(...include).documents('east/bootstrap/cilium-values.yaml')[0];
    expect(values(db).clustermesh).toBeUndefined();
    expect(values(db, mesh).clustermesh.useAPIServer).toBe(true);
  });

  test('never brings in an app by reference', () => {
    expect(codesOf(web)).toEqual(['app-not-included']);
    expect(codesOf(allow({ from: world(), to: db.port('sql') }))).toEqual(['app-not-included']);
  });

  test.each<[string, unknown]>([
    ['undefined', undefined],
    ['false', false],
    ['a function that was not called', () => web],
    ['props that were never declared', { from: world(), to: db }],
    ['a copy of a handle', { ...web }],
    ['a peer', world(443)],
  ])('refuses %s, which would vanish', (_, entry) => {
    expect(codesOf(db, [entry])).toEqual(['invalid-prop']);
  });
});

describe('a declaration', () => {
  test('registers nothing by itself', () => {
    const before = build(db).files;
    app({ name: 'stray', namespace: shop, image });
    expect(build(db).files).toEqual(before);
  });

  test('is frozen, and keeps its props as they were when it was made', () => {
    const props = { name: 'first', namespace: shop, image, env: { N: '1' } };
    const first = app(props);
    props.name = 'second';
    props.env.N = '2';
    const output = build(first, app(props));
    const envOf = (id: string) => output.find('east', 'Deployment', id).spec.template.spec.containers[0].env;
    expect(['shop/first', 'shop/second'].map(envOf)).toEqual([
      [{ name: 'N', value: '1' }],
      [{ name: 'N', value: '2' }],
    ]);
    expect(Object.isFrozen(first)).toBe(true);
  });

  test('can be part of two fleets, neither of which affects the other', () => {
    const lab = cluster({ name: 'lab', kubernetes: '1.34.3' });
    const tools = namespace({ name: 'tools', clusters: [lab] });
    const small = fleet({ name: 'small', include: [tools] });
    const before = outputOf(small).files;
    expect(build(tools, allow({ from: tools, to: tools, ports: 1 })).files).not.toEqual(before);
    expect(outputOf(small).files).toEqual(before);
  });
});
