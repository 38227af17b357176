import { describe, expect, test } from '@jest/globals';
import { app, cidr, namespace } from 'sitewright';
import type { AppProps } from 'sitewright';
import { build, codesOf, type Json } from '../support/compile.js';
import { east, image, shop, west } from '../support/fleet.js';
import { halvesOf, isolatedIn } from '../support/policies.js';

const inWest = (props: object) => ({ clusters: [west], reason: 'Trial', ...props });
const web = (props: Partial<AppProps>, ...overrides: Json[]) =>
  app({ name: 'web', namespace: shop, image, ...props, overrides });

function specIn(cluster: string, handle: object): Json {
  return build(handle).find(cluster, 'Deployment', 'shop/web').spec;
}

describe('an override', () => {
  test('changes its own clusters and no other', () => {
    const changed = web({ replicas: 3 }, inWest({ replicas: 1, image: 'registry.example/web:2.0.0' }));
    expect(specIn('east', changed)).toEqual(specIn('east', web({ replicas: 3 })));
    expect(specIn('west', changed)).toEqual(specIn('west', web({ replicas: 1, image: 'registry.example/web:2.0.0' })));
  });

  test.each<[string, Partial<AppProps>, Partial<AppProps>, Partial<AppProps>]>([
    ['replaces a list', { args: ['a', 'b'] }, { args: ['c'] }, { args: ['c'] }],
    ['merges a record', { labels: { a: '1', b: '1' } }, { labels: { b: '2' } }, { labels: { a: '1', b: '2' } }],
    [
      'merges records at any depth',
      { resources: { requests: { cpu: 1, memory: '1Gi' } } },
      { resources: { requests: { cpu: 2 }, limits: { cpu: 4 } } },
      { resources: { requests: { cpu: 2, memory: '1Gi' }, limits: { cpu: 4 } } },
    ],
    [
      'replaces a variable whole',
      { env: { A: { secret: 's', key: 'k', optional: true }, B: 'b' } },
      { env: { A: { configMap: 'c', key: 'k' } } },
      { env: { A: { configMap: 'c', key: 'k' }, B: 'b' } },
    ],
    [
      'replaces a probe whole',
      { probes: { readiness: { tcp: 1 }, liveness: { tcp: 1 } } },
      { probes: { readiness: { exec: ['true'] } } },
      { probes: { readiness: { exec: ['true'] }, liveness: { tcp: 1 } } },
    ],
    ['keeps a value that it sets to undefined', { replicas: 3 }, { replicas: undefined }, { replicas: 3 }],
    ['sets a value to zero', { replicas: 3 }, { replicas: 0 }, { replicas: 0 }],
  ])('%s', (_, base, override, result) => {
    expect(specIn('west', web(base, inWest(override)))).toEqual(specIn('west', web(result)));
  });

  test('merges Helm values, where null stays to remove a default', () => {
    const helm = { repository: 'https://charts.example.org', chart: 'web', version: '1.0.0' };
    const output = build(
      web(
        { image: undefined, selector: { app: 'web' }, helm: { ...helm, values: { a: { b: 1, c: [1] }, d: { e: 1 } } } },
        inWest({ helm: { version: '1.1.0', values: { a: { c: [2] }, d: null } } }),
      ),
    );
    const { chart, values } = output.find('west', 'HelmRelease', 'shop/web').spec;
    expect([chart.spec.version, values]).toEqual(['1.1.0', { a: { b: 1, c: [2] }, d: null }]);
  });

  test('adds its calls to the app’s', () => {
    const calling = web({ calls: [cidr('203.0.113.0/24', 1)] }, inWest({ calls: [cidr('203.0.113.0/24', 3)] }));
    expect(halvesOf(build(calling))).toEqual([
      'east/shop/web -> cidr:203.0.113.0/24 TCP/1',
      'west/shop/web -> cidr:203.0.113.0/24 TCP/1',
      'west/shop/web -> cidr:203.0.113.0/24 TCP/3',
    ]);
  });

  test('rolls isolation out, or back, a cluster and a direction at a time', () => {
    const open = { namespace: namespace({ name: 'shop', clusters: [east, west], defaultDeny: false }) };
    expect(isolatedIn(build(web(open, inWest({ defaultDeny: { ingress: true } }))))).toEqual(['west/shop/web ingress']);
    expect(isolatedIn(build(web({ ...open, defaultDeny: true }, inWest({ defaultDeny: { egress: false } }))))).toEqual([
      'east/shop/web egress',
      'east/shop/web ingress',
      'west/shop/web ingress',
    ]);
  });
});

describe('two overrides of one cluster', () => {
  const everywhere = { clusters: [east, west], reason: 'Launch', replicas: 6, env: { A: 'a' } };

  test('add up, in either order', () => {
    const trial = inWest({ replicas: 6, env: { B: 'b' } });
    const expected = specIn('west', web({ replicas: 6, env: { A: 'a', B: 'b' } }));
    expect(specIn('west', web({}, everywhere, trial))).toEqual(expected);
    expect(specIn('west', web({}, trial, everywhere))).toEqual(expected);
  });

  test('may not disagree, since the order would then matter', () => {
    expect(codesOf(web({}, everywhere, inWest({ env: { A: 'other' } })))).toEqual(['override-conflict']);
  });
});
