import { describe, expect, test } from '@jest/globals';
import type { CiliumProps } from 'sitewright';
import { KEPT } from '../emit/support.js';
import { build } from '../support/compile.js';
import { alone, meshOf, valuesOf } from './support.js';

const loadBalancer = { cidr: '172.16.1.16/28' };

describe('the release', () => {
  const RELEASE = 'east/platform/cilium/cilium.yaml';

  test('adopts the one installed by hand, with the same values, and is never pruned or uninstalled', () => {
    const output = build(meshOf({ version: 'v1.19.6' }));
    const [source, release] = output.documents(RELEASE);
    const metadata = { name: 'cilium', namespace: 'kube-system', annotations: KEPT };
    expect([source.metadata, release.metadata]).toEqual([metadata, metadata]);
    expect(source.spec.url).toBe('https://helm.cilium.io/');
    expect(release.spec).toEqual({
      interval: '10m',
      releaseName: 'cilium',
      targetNamespace: 'kube-system',
      storageNamespace: 'kube-system',
      chart: { spec: { chart: 'cilium', version: '1.19.6', sourceRef: { kind: 'HelmRepository', name: 'cilium' } } },
      install: { disableWait: true },
      upgrade: { disableWait: true, remediation: { retries: 3 } },
      rollback: { disableWait: true },
      values: valuesOf(output),
    });
  });

  test.each([
    ['waits by default', {}, undefined],
    ['does not wait for an address from its own pool', { loadBalancer }, true],
    ['does not wait for certificates that a later hook makes', { version: '1.18.12' }, true],
  ])('%s', (_, props, disabled) => {
    const { install, upgrade, rollback } = build(alone(props)).documents(RELEASE)[1].spec;
    expect([install, upgrade, rollback].map((action) => action?.disableWait)).toEqual([disabled, disabled, disabled]);
  });

  test('can come from a registry', () => {
    const [source] = build(alone({ repository: 'oci://registry.example/charts' })).documents(RELEASE);
    expect(source.spec).toMatchObject({ url: 'oci://registry.example/charts/cilium', ref: { tag: '1.19.6' } });
  });

  test('is left out with install: false, and the pool is not', () => {
    expect([...build(alone({ install: false, loadBalancer })).files.keys()].sort()).toEqual([
      'east/bootstrap/README.md',
      'east/flux/platform-cilium-config.yaml',
      'east/platform/cilium-config/kustomization.yaml',
      'east/platform/cilium-config/load-balancers.yaml',
    ]);
  });
});

describe('the pool', () => {
  const metadata = { name: 'load-balancers' };
  const poolOf = (props: CiliumProps) =>
    build(alone(props)).documents('east/platform/cilium-config/load-balancers.yaml');

  test.each([
    ['1.17.18', 'cilium.io/v2alpha1'],
    ['1.18.12', 'cilium.io/v2'],
    ['1.20.0', 'cilium.io/v2'],
  ])('of Cilium %s is a %s, and is not announced unless asked', (version, apiVersion) => {
    expect(poolOf({ version, loadBalancer })).toEqual([
      { apiVersion, kind: 'CiliumLoadBalancerIPPool', metadata, spec: { blocks: [loadBalancer] } },
    ]);
  });

  test('has sorted blocks that do not overlap, and announces on the given interfaces', () => {
    const cidr = ['172.16.9.0/24', '172.16.9.16/28', '172.16.1.16/28'];
    const [pool, announcement] = poolOf({ loadBalancer: { cidr, announce: 'l2', interfaces: ['^eth', '^bond'] } });
    expect(pool.spec.blocks).toEqual([{ cidr: '172.16.1.16/28' }, { cidr: '172.16.9.0/24' }]);
    expect(announcement).toEqual({
      apiVersion: 'cilium.io/v2alpha1',
      kind: 'CiliumL2AnnouncementPolicy',
      metadata,
      spec: { loadBalancerIPs: true, interfaces: ['^bond', '^eth'] },
    });
  });
});
