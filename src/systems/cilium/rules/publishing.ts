import type { Report } from '../../../diagnostics/rule.js';
import { listOf, quote } from '../../../diagnostics/wording.js';
import { widerThanDeclared } from '../../../emit/policy/network-policy.js';
import { invalidProp, missingProp } from '../../../model/read.js';
import { parseAddress } from '../../../net/addresses.js';
import { nameOfEnd } from '../../../plan/ends.js';
import { keepsAddress, sourceRanges } from '../../../plan/expose/hops.js';
import type { Exposure } from '../../../plan/expose/types.js';
import { cannotPublish } from '../../../plan/rules/exposures.js';
import { ineffectiveProp } from '../../../plan/rules/ineffective-props.js';
import { hasAll } from '../../../plan/selectors.js';
import { duplicates } from '../../../util/collections.js';
import { isOlderThan, type Installation } from '../installation.js';
import { exampleCluster, type CiliumCheck, type Input } from './input.js';

function checkBgp(installation: Installation, report: Report): void {
  const { announce, bgp } = installation.props.loadBalancer ?? {};
  const at = (...path: readonly (string | number)[]): { at: Installation; prop: (string | number)[] } => ({
    at: installation,
    prop: ['loadBalancer', ...path],
  });
  if (announce === 'bgp' && !bgp) {
    const hint = "Add bgp: { asn: 64512, peers: [{ address: '192.0.2.254', asn: 64496 }] }, with your own numbers.";
    report(missingProp, { ...at('announce'), message: "announce: 'bgp' needs the routers to peer with.", hint });
  }
  if (bgp && announce !== 'bgp') {
    const message = "loadBalancer.bgp has no effect without announce: 'bgp'.";
    report(ineffectiveProp, { ...at('bgp'), message, hint: 'Set that, or remove it.' });
  }
  const peers = [...(bgp?.peers ?? []).entries()];
  for (const [, [index, { address }]] of duplicates(peers, ([, peer]) => parseAddress(peer.address)?.text)) {
    const message = `The BGP peer ${address} is listed twice.`;
    report(invalidProp, { ...at('bgp', 'peers', index, 'address'), message, hint: 'Keep one entry.' });
  }
}

/** What keeps this Cilium from publishing so, and how to put it right. */
function obstacleTo({ via, from }: Exposure, installation: Installation): [problem: string, hint: string] | undefined {
  const { props, faulty } = installation;
  if (via.type === 'ingress') return undefined;
  if (via.isAnycast && props.loadBalancer?.announce !== 'bgp' && !faulty.has('loadBalancer')) {
    const hint =
      "Set announce: 'bgp' in its cilium({ loadBalancer }), or give each cluster its own address and use dns.";
    return ['an anycast address needs BGP, which the cluster does not speak', hint];
  }
  if (via.type !== 'gateway') return undefined;
  if (props.kubeProxyReplacement === false) {
    return ["a Gateway needs Cilium's kubeProxyReplacement", 'Remove kubeProxyReplacement: false, or use ingress().'];
  }
  return sourceRanges(from) && isOlderThan(installation, 18)
    ? [`Cilium ${props.version} cannot limit who calls a Gateway`, 'Upgrade to 1.18, or publish via loadBalancer().']
    : undefined;
}

export function checkPublishing({ installations, plan }: Input, report: Report): void {
  for (const installation of installations.values()) checkBgp(installation, report);
  for (const exposure of plan.exposures) {
    const { declared, cluster, via, from, app } = exposure;
    const installation = installations.get(cluster);
    if (!installation) continue;
    const where = { at: declared, other: installation, cluster: cluster.name };
    const [problem, hint = ''] = obstacleTo(exposure, installation) ?? [];
    if (problem) report(cannotPublish, { ...where, prop: ['via'], message: `${problem}.`, hint });
    if (via.type !== 'loadBalancer' || !sourceRanges(from) || keepsAddress(plan.edges.get(cluster))) continue;
    report(widerThanDeclared, {
      ...where,
      prop: ['from'],
      message: `the load balancer of ${quote(app.id)} admits only ${listOf(from.map(nameOfEnd))}, but its pods' policy must admit the world, since a node passes calls on under its own address.`,
      hint: "With announce: 'bgp' the policy is exact. Otherwise waive this if nothing outside can route to the pods.",
    });
  }
}

export const podsOffBgpNodes: CiliumCheck = {
  code: 'pods-off-bgp-nodes',
  severity: 'warning',
  waivable: true,
  why: "With BGP, a load balancer's address is announced only by peering nodes that run one of its pods. If the scheduler puts them all elsewhere, nothing announces it.",
  example: {
    source: `${exampleCluster('north', 3).replace(
      `/28'`,
      `/28', announce: 'bgp',\n    bgp: { asn: 64512, peers: [{ address: '172.16.3.254' }], nodeSelector: { edge: 'yes' } }`,
    )}
const web = app({ name: 'web', namespace: namespace({ name: 'blog', clusters: [north] }), image, ports: { http: 8080 } })
expose({ to: web, from: world(), via: loadBalancer() })`,
    fix: ['8080 }', `8080 }, nodeSelector: { edge: 'yes' }`],
  },
  *check({ installations, plan }) {
    for (const { declared, app, cluster } of plan.exposures.filter(({ via }) => via.type === 'loadBalancer')) {
      const installation = installations.get(cluster);
      const wanted = installation?.props.loadBalancer?.bgp?.nodeSelector;
      const instance = wanted && plan.instances.find((each) => each.app === app && each.cluster === cluster);
      if (!wanted || !instance || app.faulty.has('nodeSelector')) continue;
      const { kind, nodeSelector } = instance.props;
      if ((kind === 'DaemonSet' && !nodeSelector) || hasAll(nodeSelector ?? {}, wanted)) continue;
      yield {
        at: declared,
        prop: ['to'],
        other: installation,
        otherProp: ['loadBalancer', 'bgp', 'nodeSelector'],
        cluster: cluster.name,
        message: `only the nodes with ${listOf(Object.entries(wanted).map((label) => label.join('=')))} speak BGP, and nothing is known to keep ${quote(app.id)} on them.`,
        hint: 'Give the app that nodeSelector, or publish it via a gateway(). If its chart does so already, waive this.',
      };
    }
  },
};
