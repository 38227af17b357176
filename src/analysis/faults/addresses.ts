import { cidrsOf, contains, overlaps, prefixLength, type Cidr } from '../../net/addresses.js';
import { asList, isDefined } from '../../util/collections.js';
import { valueAt } from '../../util/records.js';
import type { Cluster } from '../fleet/cluster.js';
import { textAt } from '../labels.js';
import type { AddressesPeer, PolicyRule } from '../policy/types.js';
import { addressMatchesNoPeer } from './rules.js';
import type { FaultFinder } from './scene.js';

/** The defaults of kubeadm's guides, k3s and RKE2, and Cilium. They count only while the real ranges are unknown. */
const USUAL_POD_RANGES = cidrsOf(['10.244.0.0/16', '10.42.0.0/16', '10.0.0.0/8']);
const USUAL_API_SERVICES = cidrsOf(['10.96.0.1', '10.43.0.1']);
const API_SERVER_PORT = 6443;

const FOR_PODS = 'Select the pods by label, with a namespace selector.';
const FOR_API_SERVER = 'Use a CiliumNetworkPolicy with toEntities: [kube-apiserver].';

type Fault = readonly [says: string, hint: string];

function addressesAt({ source }: Cluster, kind: string, ...path: readonly string[]): Cidr[] {
  const objects = source.manifests.filter(
    (each) => each.kind === kind && textAt(each.body, 'spec', 'hostNetwork') !== 'true',
  );
  return cidrsOf(objects.map(({ body }) => textAt(body, ...path)).filter(isDefined));
}

function finderFor(cluster: Cluster): (peer: AddressesPeer, rule: PolicyRule) => Fault | undefined {
  const { cilium, podRanges, serviceRanges, apiServer } = cluster;
  const pods = [...podRanges, ...addressesAt(cluster, 'Pod', 'status', 'podIP')];
  const services = [...serviceRanges, ...addressesAt(cluster, 'Service', 'spec', 'clusterIP')];
  const matchesNodes = asList(valueAt(cilium?.values, 'policyCIDRMatchMode')).includes('nodes');

  return ({ range, except }, { direction, access }) => {
    const holds = (address: Cidr): boolean =>
      overlaps(range, address) && !except.some((hole) => contains(hole, address));
    const isNarrow = range.last - range.first < 256n;
    const hasApiPort = access.ranges.some(({ first, last }) => first === API_SERVER_PORT && last === first);
    const isForApi =
      direction === 'egress' && (hasApiPort || (isNarrow && [...apiServer, ...USUAL_API_SERVICES].some(holds)));
    if (cilium && isForApi && !matchesNodes)
      return [
        'seems meant for the API server, which Cilium does not match by address when it runs on the nodes',
        FOR_API_SERVER,
      ];
    // A range for everything is meant for the world.
    if (prefixLength(range) === 0) return undefined;
    if (cilium && (pods.length > 0 ? pods.some(holds) : USUAL_POD_RANGES.some(({ text }) => text === range.text))) {
      return [
        `${pods.length > 0 ? 'holds pod addresses' : 'is a common range for pods'}, and Cilium matches no pod by address`,
        FOR_PODS,
      ];
    }
    if (services.some((each) => contains(each, range)))
      return ["is a Service's address, which is replaced before policy is checked", FOR_PODS];
    return podRanges.some((each) => contains(each, range))
      ? ['is for pods, which only some network plug-ins match by address', FOR_PODS]
      : undefined;
  };
}

export const misplacedAddresses: FaultFinder = function* ({ cluster, allowances, enforcement }) {
  const faultOf = finderFor(cluster);
  const apiServer = enforcement.universe.outside.select({ type: 'entity', name: 'kube-apiserver' });
  const seen = new Set<unknown>();
  for (const { policy, rule, peer, subjects } of allowances) {
    // An entity, such as world, is read as ranges too.
    if (peer.type !== 'addresses' || seen.has(peer) || peer.field.some((step) => String(step).endsWith('Entities')))
      continue;
    seen.add(peer);
    const [says, hint] = faultOf(peer, rule) ?? [];
    const isCovered =
      hint === FOR_API_SERVER &&
      enforcement.grantsBetween('egress', subjects.first ?? 0, apiServer).some((grant) => grant.peer.type === 'entity');
    if (says === undefined || hint === undefined || isCovered) continue;
    yield [
      policy.manifest,
      { rule: addressMatchesNoPeer, field: peer.field, says: `allows ${peer.range.text}, which ${says}.`, hint },
    ];
  }
};
