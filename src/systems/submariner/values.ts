import type { HelmValuesSource } from '../../model/helm.js';
import { isPlainRecord, type PlainRecord } from '../../util/records.js';
import { CREDENTIALS } from './names.js';
import type { Member, SubmarinerMesh } from './resolve.js';

/** Flux parses each as `--set` would, and the chart does not quote them, so the bootstrap stores base64 and a JWT only. */
export const CREDENTIAL_VALUES: readonly HelmValuesSource[] = (
  [
    ['ca', 'broker.ca'],
    ['token', 'broker.token'],
    ['psk', 'ipsec.psk'],
  ] as const
).map(([valuesKey, targetPath]) => ({ kind: 'Secret', name: CREDENTIALS, valuesKey, targetPath }));

/** The values that the declaration decides, by section. One that is undefined must keep the chart's default. */
export function ownValues(mesh: SubmarinerMesh, member: Member): Readonly<Record<string, PlainRecord>> {
  const { encryption = 'ipsec', nat = false } = mesh.props;
  const { cluster, corednsConfigMap } = member;
  return {
    broker: { server: mesh.broker?.props.apiEndpoint, namespace: mesh.brokerNamespace, globalnet: mesh.globalnet },
    ipsec: nat && encryption === 'ipsec' ? { forceUDPEncaps: true } : {},
    submariner: {
      clusterId: member.id,
      clusterCidr: member.podCidr?.text,
      serviceCidr: member.serviceCidr?.text,
      globalCidr: member.globalCidr?.text,
      cableDriver: encryption === 'ipsec' ? 'libreswan' : 'wireguard',
      natEnabled: nat,
      serviceDiscovery: true,
      coreDNSCustomConfig: corednsConfigMap && { configMapName: corednsConfigMap, namespace: cluster.dns.namespace },
    },
  };
}

export function helmValuesOf(mesh: SubmarinerMesh, member: Member): PlainRecord {
  const given = mesh.props.values ?? {};
  const sections = Object.entries(ownValues(mesh, member)).map(([name, own]) => {
    const section = { ...(isPlainRecord(given[name]) && given[name]), ...own };
    return [name, Object.keys(section).length > 0 ? section : undefined] as const;
  });
  return { ...given, ...Object.fromEntries(sections) };
}
