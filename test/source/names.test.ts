import { describe, expect, test } from '@jest/globals';
import { address, allow, app, namespace } from 'sitewright';
import type { PeerRef } from 'sitewright';
import { build, codesOf } from '../support/compile.js';
import { east, image, mesh, shop, west } from '../support/fleet.js';
import { halvesOf, lab } from '../support/policies.js';

const db = app({ name: 'db', namespace: shop, image, share: 'balanced', ports: { sql: 5432, metrics: 9187 } });
const web = app({ name: 'web', namespace: shop, image });

describe('a name means what its handle does', () => {
  const filesWith = (to: PeerRef, ports?: number) =>
    build(mesh, db, web, allow({ from: web.in(east), to, ...(ports && { ports }) })).files;

  test.each<[string, PeerRef, number | undefined]>([
    ['shop', shop, 1000],
    ['shop/*', shop, 1000],
    ['east/shop/*', shop.in(east), 1000],
    ['shop/db', db, 1000],
    ['shop/db:sql', db.port('sql'), undefined],
    ['west/shop/db', db.in(west), 1000],
    ['west/shop/db:sql', db.in('west').port('sql'), undefined],
  ])('%s', (name, handle, ports) => {
    expect(filesWith(name, ports)).toEqual(filesWith(handle, ports));
  });

  test('for the clusters of a namespace, and the namespace and clusters of an app', () => {
    const named = [east, west, namespace({ name: 'shop', clusters: ['west', 'east'] })];
    expect(build(named, app({ name: 'web', namespace: 'shop', clusters: ['west'], image })).files).toEqual(
      build(app({ name: 'web', namespace: shop, clusters: [west], image })).files,
    );
  });
});

test('names let two apps call each other', () => {
  const tools = namespace({ name: 'tools', clusters: [lab] });
  const peer = (name: string, other: string) =>
    app({ name, namespace: tools, image, ports: { rpc: 7000 }, calls: [other], env: { PEER: address(other) } });
  const output = build(peer('a', 'tools/b'), peer('b', 'tools/a:rpc'));
  expect(halvesOf(output)).toEqual([
    'lab/tools/a -> lab/tools/b TCP/7000',
    'lab/tools/a <- lab/tools/b TCP/7000',
    'lab/tools/b -> lab/tools/a TCP/7000',
    'lab/tools/b <- lab/tools/a TCP/7000',
  ]);
  expect(output.find('lab', 'Deployment', 'tools/a').spec.template.spec.containers[0].env).toEqual([
    { name: 'PEER', value: 'b.tools.svc.cluster.local:7000' },
  ]);
});

test('a bare name is a namespace, even where an app has it too', () => {
  const namesake = namespace({ name: 'db', clusters: [east, west] });
  expect(halvesOf(build(db, web, namesake, allow({ from: web.in(east), to: 'db', ports: 1000 })))).toEqual([
    'east/db/* <- east/shop/web TCP/1000',
    'east/shop/web -> east/db/* TCP/1000',
  ]);
});

test.each([
  '',
  '*',
  '*/*',
  '*/db',
  'db',
  'shop/',
  '/db',
  'shop/db:',
  'shop:sql',
  'east',
  'east/shop',
  'east/*/*',
  'Shop',
])('the name %j is refused, and never read as something wider', (to) => {
  expect(codesOf(mesh, db, web, allow({ from: web, to, ports: 1000 }))).toEqual(['unknown-name']);
});

describe('two namespaces of one name, in clusters that are not meshed', () => {
  const other = namespace({ name: 'shop', clusters: [lab], defaultDeny: { egress: false } });
  const otherDb = app({ name: 'db', namespace: other, image, ports: { sql: 3306 } });

  test('keep their own settings and flows', () => {
    const flows = [allow({ from: other, to: otherDb }), allow({ from: shop.in(east), to: db.port('sql') })];
    expect(halvesOf(build(db, otherDb, flows))).toEqual([
      'east/shop/* -> east/shop/db TCP/5432',
      'east/shop/db <- east/shop/* TCP/5432',
      'lab/shop/db <- lab/shop/* TCP/3306',
    ]);
  });

  test('make the name an error, unless a cluster goes in front', () => {
    expect(codesOf(mesh, db, otherDb, allow({ from: other, to: 'shop/db:sql' }))).toEqual(['ambiguous-name']);
    expect(halvesOf(build(db, otherDb, allow({ from: 'lab/shop/*', to: 'lab/shop/db:sql' })))).toEqual([
      'lab/shop/db <- lab/shop/* TCP/3306',
    ]);
  });
});
