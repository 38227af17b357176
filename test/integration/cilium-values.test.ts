import { expect, test } from '@jest/globals';
import { ciliumReleaseProblems, ciliumValuesProblems } from './harness/cilium-values.js';
import { useScratchFolders } from './harness/files.js';
import { describeWithJudges } from './harness/judges.js';

const peer = (fields: object) => ({ clustermesh: { config: { clusters: [{ name: 'west', ...fields }] } } });

describeWithJudges('the judge of Cilium values', ['upstream'], () => {
  test.each([
    ['an unknown key', { mtu: 1500 }, 'mtu is not a key of the chart', { MTU: 1500 }],
    ['an unknown nested key', { cluster: { ID: 1 } }, 'cluster.ID is not a key of the chart', { cluster: { id: 1 } }],
    ['a key that every object inherits', { constructor: 1 }, 'constructor is not a key of the chart', {}],
    ['a wrong type', { cluster: { id: '1' } }, 'cluster.id must be integer', { cluster: { id: 1 } }],
    [
      'an unknown key in a peer',
      peer({ port: 2379, ip: ['192.0.2.1'] }),
      'clustermesh.config.clusters.0.ip is not a key of the chart',
      peer({ port: 2379, ips: ['192.0.2.1'] }),
    ],
    [
      'a peer without a port',
      peer({}),
      "clustermesh.config.clusters.0 must have required property 'port'",
      peer({ port: 2379 }),
    ],
  ])('refuses %s', (_name, values, problem, nearest) => {
    expect(ciliumValuesProblems(values)).toEqual([problem]);
    expect(ciliumValuesProblems(nearest)).toEqual([]);
  });

  test('takes any key in a free-form map', () => {
    const values = {
      clustermesh: { apiserver: { service: { annotations: { 'lbipam.cilium.io/ips': '192.0.2.17' } } } },
      extraConfig: { 'any-flag': 'true' },
      nodeSelector: { 'example.com/pool': 'edge' },
      resources: { limits: { memory: '1Gi' } },
    };
    expect(ciliumValuesProblems(values)).toEqual([]);
  });

  const scratch = useScratchFolders();
  const release = (values: string) => `{kind: HelmRelease, metadata: {name: cilium}, spec: {values: {${values}}}}`;

  test.each([
    ['the same values', release('MTU: 1400'), 'MTU: 1400', []],
    ['a cluster without Cilium', undefined, undefined, []],
    ['an unknown value', release('mtu: 1400'), 'mtu: 1400', ['mtu is not a key']],
    ['other values before Flux', release('MTU: 1400'), 'MTU: 1500', ['differs from the values of the HelmRelease']],
    ['no values before Flux', release('MTU: 1400'), undefined, ['cilium-values.yaml is missing']],
    ['values without a release', undefined, 'MTU: 1400', ['has no HelmRelease named cilium']],
  ])('judges %s', (_name, helmRelease, bootstrap, problems) => {
    const cluster = scratch({ 'platform/cilium/release.yaml': helmRelease, 'bootstrap/cilium-values.yaml': bootstrap });
    expect(ciliumReleaseProblems(cluster)).toEqual(problems.map((problem) => expect.stringContaining(problem)));
  });
});
