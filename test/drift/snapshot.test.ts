import { describe, expect, test } from '@jest/globals';
import { ApiObject } from 'cdk8s';
import { allow, app, fleet, fqdn, world, type AppProps } from 'sitewright';
import { inspectFleet } from 'sitewright/testing';
import { east, image, mesh, shop, west } from '../support/fleet.js';

interface Change {
  readonly payment?: Partial<AppProps>;
  readonly frontend?: Partial<AppProps>;
  readonly more?: readonly object[];
}

function snapshotOf(change: Change = {}): string {
  const common = { namespace: shop, image };
  const own = {
    clusters: [east],
    share: 'local-first',
    ports: { grpc: 50051 },
    calls: [fqdn('bank.example', 443)],
  } as const;
  const payment = app({ ...common, name: 'payment', ...own, ...change.payment });
  const frontend = app({ ...common, name: 'frontend', ports: { http: 8080 }, calls: [payment], ...change.frontend });
  const cache = app({ ...common, name: 'cache', ports: { redis: 6379 }, share: 'balanced' });
  const probe = app({ ...common, name: 'probe', clusters: [west], calls: ['shop/worker'] });
  const worker = app({ ...common, name: 'worker', ports: { http: 8080 } });
  const include = [mesh, payment, frontend, cache, probe, worker, ...(change.more ?? [])];
  return inspectFleet(fleet({ name: 'test', include })).differences();
}

describe('the snapshot of differences', () => {
  const before = snapshotOf();
  const naming: AppProps['constructs'] = (scope, { cluster }) =>
    void new ApiObject(scope, 'x', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'x' }, data: { cluster } });

  test('says which apps are where', () => {
    expect(before).toContain('Deployment shop/payment: only in east');
  });

  test.each<[string, Change]>([
    ['the port of an app at one site', { payment: { ports: { grpc: 50052 } } }],
    ['a host name that both sites call', { more: [allow({ from: 'shop/frontend', to: fqdn('a.example', 443) })] }],
    ['a new caller of an app at one site', { more: [allow({ from: 'shop/cache', to: 'shop/payment' })] }],
    ['a policy that both sites now need', { more: [allow({ from: 'shop/frontend', to: 'shop/worker' })] }],
    ['a new object with the name of its cluster', { frontend: { constructs: naming } }],
  ])('stays the same after %s', (_, change) => {
    expect(snapshotOf(change)).toBe(before);
  });

  test.each<[string, Change]>([
    ['an app moves', { payment: { clusters: [west] } }],
    ['an override adds a call', { frontend: { overrides: [{ clusters: [west], reason: 'r', calls: [world(22)] }] } }],
    ['a caller is pinned', { more: [allow({ from: 'west/shop/frontend', to: world(22) })] }],
    ['a target is pinned', { more: [allow({ from: 'shop/frontend', to: 'east/shop/cache' })] }],
    ['one site lets the world in', { more: [allow({ from: world(), to: 'east/shop/frontend' })] }],
    ['one site lets the world in, by a new policy', { more: [allow({ from: world(), to: 'east/shop/cache' })] }],
  ])('changes when %s', (_, change) => {
    expect(snapshotOf(change)).not.toBe(before);
  });
});
