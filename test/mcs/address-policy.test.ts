import { expect, test } from '@jest/globals';
import { allow, app, world } from 'sitewright';
import type { AppProps } from 'sitewright';
import { build, type Json } from '../support/compile.js';
import { image } from '../support/fleet.js';
import { data, front, submarinerMesh } from './support.js';

const web = app({ name: 'web', namespace: front, clusters: ['c'], image });
const dbWith = (props: Partial<AppProps<'sql' | 'metrics'>> = {}) => {
  const ports = { sql: { port: 5432, targetPort: 15432 }, metrics: 9187 };
  return app({ name: 'db', namespace: data, clusters: ['a'], image, ports, share: 'local-first', ...props });
};

function lines(rules: Json[]): string[] {
  return rules.map(({ from, to, ports }) => {
    const peers = (from ?? to).map((peer: Json) => peer.ipBlock?.cidr ?? 'selector');
    return `${peers.join()} ${ports.map(({ port }: Json) => port).join()}`;
  });
}

test.each([
  ['a Service', false, 'Deployment', [15432], ['10.101.0.0/16 5432'], ['10.3.0.0/16 15432']],
  [
    'a headless one too',
    false,
    'StatefulSet',
    [15432],
    ['10.1.0.0/16 15432', '10.101.0.0/16 5432'],
    ['10.3.0.0/16 15432'],
  ],
  ['a port of no Service', false, 'Deployment', [7000], ['10.1.0.0/16 7000'], ['10.3.0.0/16 7000']],
  ['a Service under Globalnet', true, 'Deployment', [15432], ['242.1.0.0/16 5432'], ['242.3.0.0/16 15432']],
  ['a headless one under Globalnet', true, 'StatefulSet', [15432], ['242.1.0.0/16 5432,15432'], ['242.3.0.0/16 15432']],
] as const)('%s', (_name, globalnet, kind, ports, egress, ingress) => {
  const db = dbWith({ kind });
  const output = build(submarinerMesh({ globalnet }), web, db, allow({ from: web, to: db, ports }));
  expect(lines(output.find('c', 'NetworkPolicy', 'front/app-web').spec.egress)).toEqual(egress);
  expect(lines(output.find('a', 'NetworkPolicy', 'data/app-db').spec.ingress)).toEqual(ingress);
});

test('a caller with a local instance gets the selector, and every other exporter by address', () => {
  const db = dbWith({ clusters: ['a', 'b'] });
  const caller = app({ name: 'web', namespace: front, clusters: ['a'], image, calls: [db.port('sql')] });
  const { spec, metadata } = build(submarinerMesh(), caller, db).find('a', 'NetworkPolicy', 'front/app-web');
  expect(lines(spec.egress)).toEqual(['selector 15432', '10.102.0.0/16 5432']);
  expect(metadata.annotations['sitewright.dev/reasons']).toContain('to b/data/db as cidr:10.102.0.0/16 on TCP/5432: ');
});

test.each([
  [false, ['10.101.0.0/16', '10.102.0.0/16']],
  [true, ['242.1.0.0/16', '242.2.0.0/16']],
])('world() leaves out the addresses of the other members (Globalnet: %s)', (globalnet, ranges) => {
  const output = build(submarinerMesh({ globalnet }), web, allow({ from: web, to: world(443) }));
  const [{ to }] = output.find('c', 'NetworkPolicy', 'front/app-web').spec.egress;
  expect(to[0].ipBlock.except).toEqual(expect.arrayContaining(ranges));
});
