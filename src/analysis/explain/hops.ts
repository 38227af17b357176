import type { Position } from '../../diagnostics/position.js';
import { shellWord } from '../../util/shell.js';
import { listAt, valueAt } from '../../util/records.js';
import type { Cluster } from '../fleet/cluster.js';
import { ciliumNameOf } from '../fleet/fleet.js';
import { backendsOf } from '../flows/service-ports.js';
import { textAt } from '../labels.js';
import type { Population } from '../peers/population.js';
import type { Call } from './explain.js';
import type { Verdict } from './verdict.js';

/** A place where a call between clusters can fail. */
export interface Hop {
  readonly name: 'service' | 'egress' | 'mesh' | 'link' | 'ingress' | 'backend';
  /** What the manifests say of it. */
  readonly text: string;
  readonly position?: Position;
  /** Shows its live state. It takes each kubeconfig context to have its cluster's name. */
  readonly command: string;
}

function kubectl({ name = '' }: Cluster, namespace: string, ...words: readonly string[]): string {
  return ['kubectl', '--context', name, '-n', namespace, ...words].map(shellWord).join(' ');
}

function inAgent(cluster: Cluster, ...words: readonly string[]): string {
  return kubectl(cluster, 'kube-system', 'exec', 'ds/cilium', '--', ...words);
}

function policyHop(name: 'egress' | 'ingress', verdict: Verdict | undefined, cluster: Cluster): Hop {
  const outcome = verdict?.access.isEmpty ? 'blocks it' : 'allows it';
  const text = `Policy in ${cluster.name} ${outcome}. To see drops, name the agent on the node of ${verdict?.pod.name} in place of ds/cilium.`;
  return {
    name,
    text,
    position: verdict?.citations[0]?.position,
    command: inAgent(cluster, 'cilium-dbg', 'monitor', '--type', 'drop'),
  };
}

function meshHop(here: Cluster, there: Cluster): Hop {
  const field = ['spec', 'values', 'clustermesh', 'config', 'clusters'];
  const clusters = valueAt(here.cilium?.values, ...field.slice(2));
  const peer =
    listAt(clusters).find((each) => textAt(each, 'name') === ciliumNameOf(there)) ??
    valueAt(clusters, ciliumNameOf(there) ?? '');
  const host = textAt(peer, 'ips', 0) ?? textAt(peer, 'address');
  const at = host === undefined ? '' : ` at ${host}, TCP ${textAt(peer, 'port') ?? 2379}`;
  return {
    name: 'mesh',
    text: `${here.name} learns backends and identities from the mesh API server of ${there.name}${at}, and ${there.name} does likewise.`,
    position: here.cilium?.release?.positionOf(field),
    command: inAgent(here, 'cilium-dbg', 'status', '--all-clusters'),
  };
}

function carrierOf({ cilium }: Cluster): string {
  const setting = (...path: readonly string[]): string | undefined => textAt(cilium?.values, ...path);
  const isEncrypted = setting('encryption', 'enabled') === 'true';
  if (isEncrypted) return setting('encryption', 'type') === 'wireguard' ? 'in WireGuard, UDP 51871' : 'in IPsec (ESP)';
  if (setting('routingMode') === 'native') return 'routed by the network';
  if (!cilium?.release) return "by Cilium's tunnel or routes";
  return setting('tunnelProtocol') === 'geneve'
    ? `in Geneve, UDP ${setting('tunnelPort') ?? 6081}`
    : `in VXLAN, UDP ${setting('tunnelPort') ?? 8472}`;
}

function linkHop(here: Cluster, there: Cluster): Hop {
  const [from, to] = [here, there].map(({ source }) => textAt(source.facts.get('site')));
  const between = from && to && from !== to ? `from the site ${from} to ${to}` : `from ${here.name} to ${there.name}`;
  const mtu = textAt(here.cilium?.values, 'MTU');
  const text = `Packets go node to node ${between}, ${carrierOf(here)}${mtu ? `, with an MTU of ${mtu}` : ''}.`;
  return { name: 'link', text, command: inAgent(here, 'cilium-health', 'status') };
}

/** In the order in which the call meets them. */
export function hopsOf({ from, to, egress, ingress, isConnected }: Call, population: Population): Hop[] {
  const [here, there] = [from, to].map(({ pod }) => pod && population.clusterNamed(pod.cluster));
  if (!here || !there || !to.pod || here === there || !isConnected) return [];
  const { id, namespace } = to.pod;
  const offered = there.services.filter(
    (service) => service.isGlobal && backendsOf(service, there.name, population)?.has(id),
  );
  const local = here.services.find(
    (service) =>
      service.isGlobal && service.namespace === namespace && offered.some(({ name }) => name === service.name),
  );
  const remote = offered.find(({ name }) => name === local?.name) ?? offered[0];
  const affinity = textAt(local?.manifest.body, 'metadata', 'annotations', 'service.cilium.io/affinity');
  const isLocalFirst = local && affinity === 'local' && backendsOf(local, here.name, population)?.isEmpty === false;
  const service: Hop = {
    name: 'service',
    text: local
      ? `${from.name} dials the global Service ${namespace}/${local.name} in ${here.name}${isLocalFirst ? ', which uses remote pods only while no local one is ready' : ''}.`
      : `No global Service in ${here.name} leads to ${to.name}, so it can be dialled only by a pod's address.`,
    position: local?.manifest.positionOf(),
    command: inAgent(here, 'cilium-dbg', 'service', 'list', '--clustermesh-affinity'),
  };
  const backend: Hop = {
    name: 'backend',
    text: remote
      ? `The Service ${namespace}/${remote.name} in ${there.name} offers the pods that are ready.`
      : `No global Service in ${there.name} offers the pods.`,
    position: remote?.manifest.positionOf(),
    command: remote
      ? kubectl(there, namespace, 'get', 'endpointslices', '-l', `kubernetes.io/service-name=${remote.name}`)
      : kubectl(there, namespace, 'get', 'pods', '-o', 'wide'),
  };
  return [
    service,
    policyHop('egress', egress, here),
    meshHop(here, there),
    linkHop(here, there),
    policyHop('ingress', ingress, there),
    backend,
  ];
}
