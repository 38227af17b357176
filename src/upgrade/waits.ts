import type { Family } from '../net/addresses.js';
import { shellWord } from '../util/shell.js';
import { nodeWord } from './pools.js';
import type { Action, ClusterFacts, NodeFacts } from './types.js';

// Each of these must fail, or go on waiting, while the old version still runs or the part that restarted is down.

const ETCD_PKI = '/etc/kubernetes/pki/etcd';

/** kubeadm has etcd listen on the loopback address of the node's own family only. */
const LOOPBACK: Readonly<Record<Family, string>> = { 4: '127.0.0.1', 6: '[::1]' };

/** Nothing for a cluster whose etcd may run anywhere. */
export function awaitEtcd({ usesKubeadm, family }: ClusterFacts, { name }: NodeFacts): Action[] {
  if (!usesKubeadm) return [];
  const words = [
    ...['kubectl', '-n', 'kube-system', 'exec', `etcd-${name}`, '--', 'etcdctl'],
    ...[`--endpoints=https://${LOOPBACK[family]}:2379`, `--cacert=${ETCD_PKI}/ca.crt`],
    ...[`--cert=${ETCD_PKI}/healthcheck-client.crt`, `--key=${ETCD_PKI}/healthcheck-client.key`],
    ...['endpoint', 'health', '--cluster'],
  ];
  return [{ text: 'Repeat until every member of etcd is healthy', command: words.map(shellWord).join(' ') }];
}

/** The kubeconfig's address leads to whichever API server is up, so it says nothing about this one. */
export function awaitControlPlane(cluster: ClusterFacts, node: NodeFacts | undefined): Action[] {
  if (!cluster.usesKubeadm || !node) {
    const text = 'Wait until each upgraded API server, and etcd, is healthy. This asks only the one that answers';
    return [{ text, command: 'kubectl get --raw /readyz' }];
  }
  const server = `--server https://127.0.0.1:${cluster.apiPort} --tls-server-name kubernetes`;
  return [
    {
      text: "Repeat until this node's own API server is ready",
      command: `sudo kubectl --kubeconfig /etc/kubernetes/admin.conf ${server} get --raw /readyz`,
      on: node.name,
    },
    ...awaitEtcd(cluster, node),
  ];
}

/** Ready may be what the old kubelet last said. Other tools add a suffix to the version, or take another patch. */
export function awaitKubelet({ usesKubeadm }: ClusterFacts, node: NodeFacts, version: string): Action[] {
  const name = nodeWord(node, 'node/');
  if (!usesKubeadm)
    return [{ text: 'Repeat until it shows the new version, and Ready', command: `kubectl get ${name}` }];
  const wait = (condition: string): string => `kubectl wait --for=${condition} ${name} --timeout=10m`;
  return [
    { text: 'Wait for the new kubelet', command: wait(`jsonpath='{.status.nodeInfo.kubeletVersion}'=v${version}`) },
    { text: 'Wait until it is ready', command: wait('condition=Ready') },
  ];
}

/** By the app's version, because Flux appends a digest to that of a chart from an OCI registry. */
export function awaitRelease(namespace: string, name: string, appVersion: string): Action[] {
  const wait = (condition: string): string =>
    `kubectl -n ${namespace} wait --for=${condition} helmrelease/${name} --timeout=30m`;
  return [
    {
      text: 'Wait until Flux has applied it',
      command: wait(`jsonpath='{.status.history[0].appVersion}'=${appVersion}`),
    },
    { text: 'Wait until the release has succeeded', command: wait('condition=Ready') },
  ];
}
