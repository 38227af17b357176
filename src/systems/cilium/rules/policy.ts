import type { Report } from '../../../diagnostics/rule.js';
import { quote } from '../../../diagnostics/wording.js';
import { notExpressible } from '../../../emit/policy/network-policy.js';
import type { Labels } from '../../../model/common.js';
import { cidrsOf, parseAddress } from '../../../net/addresses.js';
import { rulesIn } from '../../../plan/policies.js';
import { cidrInsideCluster } from '../../../plan/rules/ranges.js';
import type { Addresses, Place, Policy } from '../../../plan/types.js';
import { asList } from '../../../util/collections.js';
import { valueAt } from '../../../util/records.js';
import { isOlderThan, type Installation } from '../installation.js';

/** Pod labels that Cilium leaves out of an identity, or sets itself. It matches them as prefixes. */
const UNSELECTABLE =
  /^(io\.kubernetes|kubernetes\.io|.*beta\.kubernetes\.io|k8s\.io|io\.cilium\.k8s|pod-template-(generation|hash)|controller-revision-hash|annotation|controller-uid|etcd_node|statefulset\.kubernetes\.io\/pod-name|apps\.kubernetes\.io\/pod-index|batch\.kubernetes\.io\/(job-completion-index|controller-uid)|topology\.kubernetes\.io)/;

function checkSelector(selector: Labels, place: Place, report: Report): void {
  for (const key of Object.keys(selector).filter((each) => UNSELECTABLE.test(each))) {
    const message = `Cilium cannot select pods by the label ${quote(key)}.`;
    report(notExpressible, { ...place, message, hint: 'Select them by a label of their own, such as app.' });
  }
}

/** Address rules skip nodes, and so the API server, unless the agent is told otherwise. */
function checkAddresses({ ranges }: Addresses, place: Place, installation: Installation, report: Report): void {
  const { cluster, mesh, props } = installation;
  if (asList(valueAt(props.values, 'policyCIDRMatchMode')).includes('nodes')) return;
  const nodes = (mesh?.members ?? [cluster]).flatMap(({ nodeCidrs }) => nodeCidrs);
  const api = [...cidrsOf(cluster.props.apiServerAddresses), ...asList(parseAddress(cluster.apiEndpoint?.host ?? ''))];
  for (const range of ranges) {
    const isApi = api.some(({ text }) => text === range.text);
    // Other machines may share the nodes' network, so only a rule for the whole of it is surely meant for them.
    if (!isApi && !nodes.some(({ text }) => text === range.text)) continue;
    const [what, peer] = isApi ? ['the API server', 'apiServer()'] : ['the nodes', 'nodes()'];
    const message = `${range.text} stands for ${what} of ${quote(cluster.name)}, and Cilium matches no node by its address.`;
    report(cidrInsideCluster, { ...place, message, hint: `Use ${peer}.` });
  }
}

export function checkPolicy(policy: Policy, installation: Installation, report: Report): void {
  const { app, cluster } = policy;
  if (app) checkSelector(app.selector, { at: app, prop: ['selector'] }, report);
  for (const { peer, flows } of rulesIn(policy)) {
    if (peer.type === 'pods' && peer.app)
      checkSelector(peer.app.selector, { at: peer.app, prop: ['selector'] }, report);
    if (peer.type === 'resolver')
      checkSelector(cluster.dns.selector, { at: cluster, prop: ['dns', 'selector'] }, report);
    if (peer.type !== 'cidr' && peer.type !== 'fqdn') continue;
    for (const { place } of flows) {
      if (peer.type === 'cidr') checkAddresses(peer, place, installation, report);
      // A rule by name becomes a rule by address, which matches no pod.
      const serviceSuffixes = ['.svc', `.svc.${cluster.dns.domain}`, '.svc.clusterset.local'];
      if (peer.type === 'fqdn' && serviceSuffixes.some((suffix) => peer.name.endsWith(suffix))) {
        const message = `${quote(peer.name)} is the name of a Service, and Cilium matches no pod by a host name.`;
        report(cidrInsideCluster, { ...place, message, hint: 'Name the app or the namespace behind it.' });
      }
      if (peer.type === 'fqdn' && peer.name.startsWith('**') && isOlderThan(installation, 19)) {
        const message = `${quote(peer.name)} needs Cilium 1.19, but ${quote(cluster.name)} runs ${installation.props.version}.`;
        report(notExpressible, { ...place, message, hint: 'Upgrade, or list a "*." pattern for each depth.' });
      }
    }
  }
}
