import { describe, expect, test } from '@jest/globals';
import { app, link, namespace, submariner } from 'sitewright';
import { KEPT } from '../emit/support.js';
import { build, type Json } from '../support/compile.js';
import { image } from '../support/fleet.js';
import { bridge, GLOBALNET, numbered, operatorOf, type Bridge } from './support.js';

const valuesOf = (props: Bridge) => operatorOf(build(bridge(props)), 'south').spec.values;
const layersOf = (objects: Json[]) => objects.map(({ metadata }) => metadata.name);

describe("the operator's values", () => {
  test('come from the clusters alone', () => {
    expect(valuesOf({})).toEqual({
      broker: { server: '172.16.3.1:6443', namespace: 'submariner-k8s-broker', globalnet: false },
      submariner: {
        clusterId: 'south',
        clusterCidr: '10.4.0.0/16',
        serviceCidr: '10.104.0.0/16',
        cableDriver: 'libreswan',
        natEnabled: false,
        serviceDiscovery: true,
      },
    });
  });

  test.each<[string, Bridge, Json]>([
    ['Globalnet', GLOBALNET, { broker: { globalnet: true }, submariner: { globalCidr: '244.4.0.0/16' } }],
    ['NAT', { nat: true }, { ipsec: { forceUDPEncaps: true }, submariner: { natEnabled: true } }],
    ['WireGuard', { encryption: 'wireguard' }, { submariner: { cableDriver: 'wireguard' } }],
    ['an id', { south: { clusterId: 'sud' } }, { submariner: { clusterId: 'sud' } }],
    ["the broker's namespace", { brokerNamespace: 'hub' }, { broker: { namespace: 'hub' } }],
    [
      'a ConfigMap for CoreDNS',
      { south: { corednsConfigMap: 'coredns-custom' } },
      { submariner: { coreDNSCustomConfig: { configMapName: 'coredns-custom', namespace: 'kube-system' } } },
    ],
    [
      'the IPv4 half of a dual stack',
      { south: { cluster: numbered('south', 4, { podCidr: ['fd00:4::/48', '10.4.0.0/16'] }) } },
      { submariner: { clusterCidr: '10.4.0.0/16' } },
    ],
    [
      "the user's own beside ours",
      { values: { submariner: { images: { repository: 'mirror.example' } }, ipsec: { debug: true }, images: null } },
      {
        submariner: { clusterId: 'south', images: { repository: 'mirror.example' } },
        ipsec: { debug: true },
        images: null,
      },
    ],
  ])('carry %s', (_, props, values) => {
    expect(valuesOf(props)).toMatchObject(values);
  });

  test('take the credentials from a Secret that the tree does not hold', () => {
    const output = build(bridge());
    const secret = { kind: 'Secret', name: 'submariner-credentials' };
    expect(operatorOf(output, 'south').spec.valuesFrom).toEqual([
      { ...secret, valuesKey: 'ca', targetPath: 'broker.ca' },
      { ...secret, valuesKey: 'psk', targetPath: 'ipsec.psk' },
      { ...secret, valuesKey: 'token', targetPath: 'broker.token' },
    ]);
    expect(['north', 'south'].flatMap((name) => output.objects(name, 'Secret'))).toEqual([]);
  });
});

describe('the layers', () => {
  test('are never pruned, and let the gateway be privileged', () => {
    const output = build(bridge());
    const objects = output.objects('north').filter(({ kind }) => kind !== 'Kustomization');
    expect(objects.map(({ metadata }) => metadata.annotations)).toEqual(Array(6).fill(KEPT));
    expect(output.find('south', 'Namespace', 'submariner-operator').metadata.labels).toMatchObject({
      'pod-security.kubernetes.io/enforce': 'privileged',
    });
  });

  test('put the broker in its cluster alone, which need not be a member', () => {
    const output = build(bridge({ broker: numbered('hub', 5) }));
    expect(layersOf(output.objects('hub', 'Kustomization'))).toEqual(['platform-submariner-broker']);
    expect(layersOf(output.objects('north', 'Kustomization'))).toEqual(['platform-submariner']);
    expect(operatorOf(output, 'north').spec.values.broker.server).toBe('172.16.5.1:6443');
  });

  test("let the broker's chart replace CRDs only where no operator keeps them", () => {
    const id = 'submariner-k8s-broker/submariner-k8s-broker';
    const apart = build(bridge({ broker: numbered('hub', 5) })).find('hub', 'HelmRelease', id);
    expect(apart.spec.upgrade.crds).toBe('CreateReplace');
    expect(build(bridge()).find('north', 'HelmRelease', id).spec.upgrade.crds).toBeUndefined();
  });

  test('hold a release for each mesh that shares a broker', () => {
    const second = submariner({ name: 'lab', broker: 'north', brokerNamespace: 'lab', members: [numbered('lab', 5)] });
    const releases = build(bridge(), second).objects('north', 'HelmRelease');
    expect(releases.map(({ metadata }) => metadata.namespace).sort()).toEqual([
      'lab',
      'submariner-k8s-broker',
      'submariner-operator',
    ]);
  });

  test('take both charts from a mirror', () => {
    const output = build(bridge({ repository: 'oci://mirror.example/charts', version: 'v0.22.1' }));
    expect(output.objects('north', 'OCIRepository').map(({ spec }) => `${spec.url}:${spec.ref.tag}`)).toEqual([
      'oci://mirror.example/charts/submariner-k8s-broker:0.22.1',
      'oci://mirror.example/charts/submariner-operator:0.22.1',
    ]);
  });

  test('hold back an export for its CRD, and not for the health of the release', () => {
    const [media, tools] = ['media', 'tools'].map((name) => namespace({ name, clusters: ['south'] }));
    const store = app({ name: 'store', namespace: media, image, ports: { http: 8080 }, share: 'local-first' });
    const output = build(bridge(), store, tools);
    const specOf = (name: string) => output.find('south', 'Kustomization', `flux-system/${name}`).spec;
    expect(specOf('ns-media').dependsOn).toEqual([{ name: 'platform-submariner' }]);
    expect(specOf('ns-tools').dependsOn).toBeUndefined();
    expect(specOf('platform-submariner').wait).toBeUndefined();
    expect(specOf('platform-submariner').healthChecks).toContainEqual(
      expect.objectContaining({ kind: 'CustomResourceDefinition', name: 'serviceexports.multicluster.x-k8s.io' }),
    );
  });

  test('are the same for members in any order and any spelling', () => {
    const [a, b, c] = [numbered('a', 1), numbered('b', 2), numbered('c', 3)];
    const links = [link({ between: ['a', 'b'] }), link({ between: ['a', 'c'] }), link({ between: ['b', 'c'] })];
    const treeOf = (members: Bridge['members'] = []) =>
      build(a, b, c, links, submariner({ name: 'trio', broker: a, members })).files;
    expect(treeOf(['c', { cluster: b }, { cluster: 'a' }])).toEqual(treeOf([a, b, c]));
  });
});
