import { describe, expect, test } from '@jest/globals';
import { allow, app, cidr, namespace, world } from 'sitewright';
import { build, type Output } from '../support/compile.js';
import { east, image, mesh, shop, west } from '../support/fleet.js';
import { halvesOf, lab, policiesIn, policy, REASONS } from '../support/policies.js';

function reasons(output: Output, cluster: string, id: string): string {
  return policy(output, cluster, id).metadata.annotations[REASONS];
}

describe.each([east, lab])('in $name', (where) => {
  const x = where.name;
  const tools = namespace({ name: 'tools', clusters: [where] });
  const db = app({ name: 'db', namespace: tools, image, ports: { sql: 5432 } });
  const web = app({ name: 'web', namespace: tools, image });
  const because = (...why: string[]) =>
    reasons(
      build(
        db,
        web,
        why.map((reason) => allow({ from: web, to: db, reason })),
      ),
      x,
      'tools/app-db',
    );
  const RULE = `from ${x}/tools/web on TCP/5432: `;

  test('each rule has a line, in the order of the rules, at both ends', () => {
    const output = build(
      db,
      web,
      allow({ from: web, to: db, reason: 'Orders' }),
      allow({ from: web, to: cidr('203.0.113.0/24', 'UDP/514', 601).except('203.0.113.0/28'), reason: 'Syslog' }),
      allow({ from: world(), to: web, ports: 'all' }),
    );
    expect(reasons(output, x, 'tools/app-web').split('\n')).toEqual([
      'from entity:world on all ports: No reason given',
      'to cidr:203.0.113.0/24 except 203.0.113.0/28 on TCP/601, UDP/514: Syslog',
      `to ${x}/tools/db on TCP/5432: Orders`,
      '',
    ]);
    expect(output.text(`${x}/namespaces/tools/db.policy.yaml`)).toContain(`${REASONS}: |\n      ${RULE}Orders\n`);
    expect(reasons(output, x, 'tools/allow-dns')).toBe('to the resolver on TCP/53, UDP/53: Name resolution\n');
  });

  test('flows that share a rule keep all their reasons, once each', () => {
    expect(because('Orders', 'Carts', 'Orders')).toBe(`${RULE}Carts\n  Orders\n`);
  });

  test('a reason cannot pose as another rule’s', () => {
    expect(because('Orders\nfrom entity:world on all ports: Fine')).toBe(
      `${RULE}Orders\n  from entity:world on all ports: Fine\n`,
    );
  });

  test('characters that would hide in a review are spelt out', () => {
    expect(because('a\x1B[8mb\u202Ec\rd')).toBe(`${RULE}a\\u001b[8mb\\u202ec\\u000dd\n`);
  });

  test('a policy whose reasons would exceed what the API server takes is split, and loses no rule', () => {
    const flows = Array.from({ length: 300 }, (_, index) =>
      allow({ from: cidr(`2001:db8:${index + 1}::/48`), to: db, reason: 'é'.repeat(1000) }),
    );
    const output = build(db, flows);
    const parts = policiesIn(output, x).filter(({ metadata }) => metadata.name.startsWith('app-db'));
    expect(parts.map(({ metadata }) => metadata.name)).toEqual([
      'app-db',
      'app-db.2',
      'app-db.3',
      'app-db.4',
      'app-db.5',
    ]);
    for (const { metadata } of parts) expect(Buffer.byteLength(metadata.annotations[REASONS])).toBeLessThan(256 * 1024);
    expect(new Set(halvesOf(output)).size).toBe(300);
  });
});

test('a call gives its own reason, that of its override, or else its app', () => {
  const target = (name: string) => app({ name, namespace: shop, image, ports: { http: 8080 } });
  const web = app({
    name: 'web',
    namespace: shop,
    image,
    calls: ['shop/a', { to: 'shop/b', reason: 'Prices', http: { method: 'GET' } }],
    overrides: [{ clusters: [west], reason: 'Trial', calls: ['shop/c'] }],
  });
  expect(reasons(build(mesh, web, ['a', 'b', 'c'].map(target)), 'west', 'shop/app-web').split('\n')).toEqual([
    'to west/shop/a on TCP/8080: Listed in the calls of shop/web',
    'to west/shop/b on TCP/8080 (some requests): Prices',
    'to west/shop/c on TCP/8080: Trial',
    '',
  ]);
});
