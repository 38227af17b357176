import { describe, expect, test } from '@jest/globals';
import { app } from 'sitewright';
import type { CiliumProps } from 'sitewright';
import { stepsOf } from '../emit/support.js';
import { build, type Json } from '../support/compile.js';
import { image } from '../support/fleet.js';
import { ciliumMesh, data } from './support.js';

function compiled(cni: CiliumProps, kind: 'Deployment' | 'StatefulSet' = 'Deployment') {
  const db = app({ name: 'db', namespace: data, kind, image, ports: { sql: 5432 }, share: 'local-first' });
  const output = build(ciliumMesh({ discovery: 'mcs' }, cni), db);
  const waits = (name: string) =>
    output.find('a', 'Kustomization', `flux-system/${name}`).spec.dependsOn?.map((each: Json) => each.name);
  const values = () => output.documents('a/bootstrap/cilium-values.yaml')[0].clustermesh;
  return { output, waits, values, steps: [...stepsOf(output.text('a/bootstrap/README.md')).keys()] };
}

describe.each(['1.17.18', '1.18.12'])('Cilium %s', (version) => {
  const { output, waits, values, steps } = compiled({ version });

  test('has the old switch, and gets the CRDs from their makers before it starts', () => {
    expect(values()).toMatchObject({ enableMCSAPISupport: true });
    expect(values()).not.toHaveProperty('mcsapi');
    expect(output.find('a', 'GitRepository', 'flux-system/mcs-api').spec.ref).toEqual({ tag: 'v0.2.0' });
    expect(output.find('a', 'Kustomization', 'flux-system/mcs-api').spec.prune).toBe(false);
    expect(waits('platform-cilium')).toEqual(['platform-mcs-api']);
    expect(waits('ns-data')).toEqual(['platform-cilium', 'platform-mcs-api']);
    expect(steps.indexOf('Install the Multi-Cluster Services CRDs')).toBe(steps.indexOf('Install Cilium') - 1);
  });

  test('leaves CoreDNS to us', () => {
    expect(output.find('a', 'ClusterRoleBinding', 'coredns-service-imports').subjects).toEqual([
      { kind: 'ServiceAccount', name: 'coredns', namespace: 'kube-system' },
    ]);
    expect(steps).toContain('Make CoreDNS serve clusterset.local');
  });
});

test.each(['1.19.6', '1.20.0'])('Cilium %s sees to the CRDs and to CoreDNS itself', (version) => {
  const { output, waits, values, steps } = compiled({ version });
  const coredns = { namespace: 'kube-system', clusterDomain: 'cluster.local' };
  expect(values().mcsapi).toEqual({ enabled: true, corednsAutoConfigure: { enabled: true, coredns } });
  expect(values()).not.toHaveProperty('enableMCSAPISupport');
  expect(output.objects('a', 'GitRepository')).toEqual([]);
  expect(waits('ns-data')).toEqual(['platform-cilium']);
  expect(steps).toContain('Check the version of CoreDNS');
  expect(steps).not.toContain('Make CoreDNS serve clusterset.local');
});

test('a CoreDNS that the chart may not touch gets the steps by hand', () => {
  const { steps } = compiled({ values: { clustermesh: { mcsapi: { corednsAutoConfigure: { enabled: false } } } } });
  expect(steps).toContain('Make CoreDNS serve clusterset.local');
});

test('only a headless export turns on the copying of EndpointSlices', () => {
  expect(compiled({}).values()).not.toHaveProperty('enableEndpointSliceSynchronization');
  expect(compiled({}, 'StatefulSet').values().enableEndpointSliceSynchronization).toBe(true);
});

test('the CRDs can come from a mirror, or from someone else', () => {
  const repository = 'https://git.example/mcs-api';
  const mirrored = compiled({ version: '1.18.12', crds: { mcsApi: { repository } } }).output;
  expect(mirrored.find('a', 'GitRepository', 'flux-system/mcs-api').spec.url).toBe(repository);
  const { output, waits } = compiled({ version: '1.18.12', crds: { mcsApi: false } });
  expect(output.objects('a', 'GitRepository')).toEqual([]);
  expect(waits('platform-cilium')).toBeUndefined();
});

test('a Cilium that is managed elsewhere is told what it needs', () => {
  expect(compiled({ install: false }).output.text('a/bootstrap/README.md')).toMatch(
    /mcsapi:\n(.*\n)*? {4}enabled: true/,
  );
});

test('from 1.19, nothing waits for CRDs that the chart is told to leave alone', () => {
  const { output, values } = compiled({ crds: { mcsApi: false } });
  expect(values().mcsapi.installCRDs).toBe(false);
  expect(output.find('a', 'Kustomization', 'flux-system/platform-cilium').spec.healthChecks).toHaveLength(1);
  expect(() => compiled({ values: { clustermesh: { mcsapi: { installCRDs: false } } } })).toThrow(
    'cilium-values-conflict',
  );
  expect(() => compiled({ crds: { mcsApi: { tag: 'v0.3.0' } } })).toThrow('ineffective-prop');
});
