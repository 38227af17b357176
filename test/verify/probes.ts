import { BlockList } from 'node:net';
import { addressesOf, type ClusterData, type FleetData } from '../support/fleet-data.js';

// Single peers and ports, tried one by one. It is slow and plain, and shares nothing with the reader's sets.

/** Those that random fleets use, with a neighbour on each side, and requests for the port that has HTTP limits. */
export const PORTS = [
  ...[53, 54, 80, 443, 444, 8078, 8079, 8080, 8081, 8082, 8083, 9090, 9091].map((port) => `TCP/${port}`),
  ...[53, 54, 514, 4999, 5000, 5002, 5003, 5514, 5515].map((port) => `UDP/${port}`),
  ...['GET', 'POST', 'PUT', 'DELETE'].map((method) => `TCP/8000 ${method}`),
  'SCTP/9',
  'SCTP/10',
];

/** `allowed` is `all`, `TCP/80`, `UDP/5000-5002` or `TCP/8000 GET *`. */
export function coversPort(allowed: string, probe: string): boolean {
  if (allowed === 'all') return true;
  const [[ports, method], [port, request]] = [allowed.split(' '), probe.split(' ')];
  const [[protocol, first, last = first], [own, number]] = [ports.split(/[/-]/), port.split('/')];
  return protocol === own && +first <= +number && +number <= +last && (!method || method === request);
}

const RANGES = new Map<string, boolean>();

export function isWithin(range: string, address: string): boolean {
  const key = `${range} ${address}`;
  if (!RANGES.has(key)) {
    const [base, bits] = range.split('/');
    const family = (text: string) => (text.includes(':') ? 'ipv6' : 'ipv4');
    const list = new BlockList();
    list.addSubnet(base, Number(bits), family(base));
    RANGES.set(key, family(base) === family(address) && list.check(address, family(address)));
  }
  return RANGES.get(key) === true;
}

/** The peers that are not pods. Only Cilium knows names and entities; elsewhere the nodes are addresses. */
export function outsideOf(cluster: ClusterData): string[] {
  const addresses = ['8.8.8.8', '203.0.113.9', '203.0.112.9', '192.168.0.1', '192.168.1.1', '192.168.7.7'];
  const more = ['198.18.0.1', '198.19.0.1', ...(cluster.dualStack ? ['2001:db8::1', '2001:db8:1::1'] : [])];
  const own = cluster.cilium
    ? ['fqdn:api.bank.example', 'fqdn:*.cdn.example', 'entity:host', 'entity:remote-node', 'entity:kube-apiserver']
    : [`ip:172.16.${cluster.number}.77`, `ip:${addressesOf(cluster).apiServerAddresses[0]}`];
  return [...[...addresses, ...more].map((address) => `ip:${address}`), ...own];
}

/** Whether a named peer, such as `east/shop/*` or `cidr:10.0.0.0/8-10.1.0.0/16`, includes a probe. */
export function coversPeer(peer: string, probe: string): boolean {
  if (peer === probe || peer === 'anyone') return true;
  if (peer === 'entity:world') return /^(fqdn:|ip:(?!172\.16\.))/.test(probe);
  if (peer.startsWith('cidr:')) {
    if (!probe.startsWith('ip:')) return probe.startsWith('fqdn:') && peer === 'cidr:0.0.0.0/0';
    const [range, ...holes] = peer.slice('cidr:'.length).split('-');
    const address = probe.slice('ip:'.length);
    return isWithin(range, address) && !holes.some((hole) => isWithin(hole, address));
  }
  const parts = probe.split('/');
  return parts.length === 3 && peer.split('/').every((part, at) => part === '*' || part === parts[at]);
}

export function workloadsOf({ apps }: FleetData): string[] {
  return apps.flatMap(({ name, namespace, clusters }) => clusters.map((cluster) => `${cluster}/${namespace}/${name}`));
}
