import type { Finding, Report } from '../../../diagnostics/rule.js';
import { listOf, quote } from '../../../diagnostics/wording.js';
import { cidrsOf, overlaps, type Cidr } from '../../../net/addresses.js';
import { podCidrOverlap, serviceCidrOverlap } from '../../../plan/rules/mesh-ranges.js';
import { overlapsWithin, rangesOfCluster, type Range } from '../../../plan/rules/ranges.js';
import type { Place } from '../../../plan/types.js';
import { isDefined, pairs } from '../../../util/collections.js';
import type { SubmarinerMesh } from '../resolve.js';
import { freeBlocks } from './blocks.js';
import { exampleMesh, globalMembers, placeOf, type SubmarinerCheck } from './input.js';

interface NamedRange extends Place {
  readonly cidr: Cidr;
  readonly called: string;
}

function realRanges(clusters: SubmarinerMesh['members']): NamedRange[] {
  return clusters.flatMap(rangesOfCluster).map(({ use, cidr, cluster, at, prop }) => {
    return { cidr, at, prop, called: `${use} range ${cidr.text} of ${quote(cluster.name)}` };
  });
}

function globalBlocks(mesh: SubmarinerMesh): NamedRange[] {
  return mesh.entries.flatMap((member) => {
    const { cluster, globalCidr: cidr } = member;
    const called = `Globalnet block ${cidr?.text} of ${quote(cluster.name)}`;
    return cidr ? [{ cidr, called, ...placeOf(mesh, member, 'globalCidr') }] : [];
  });
}

function freeBlockOf(mesh: SubmarinerMesh): string | undefined {
  return [...freeBlocks(mesh).values()][0];
}

/** Ranges with different uses are the core's to compare. */
export function checkOverlaps(mesh: SubmarinerMesh, report: Report): void {
  if (mesh.globalnet) return;
  const overlapsOf = (use: Range['use']): Finding[] => [
    ...overlapsWithin([mesh.members], (a, b) => a.use === use && b.use === use && a.cidr.family === 4),
  ];
  const [pods, services] = [overlapsOf('pod'), overlapsOf('Service')];
  if (pods.length + services.length === 0) return;
  const members = [...freeBlocks(mesh)].map(
    ([{ cluster }, block]) => `{ cluster: '${cluster.name}', globalCidr: '${block}' }`,
  );
  const hint = `Turn Globalnet on, with a block for each member of ${quote(mesh.name)}: ${listOf(members, 4)}. Or move one of the ranges.`;
  for (const finding of pods) report(podCidrOverlap, { ...finding, hint });
  // The gateways refuse such a tunnel, so a waiver that was written for ClusterMesh must not count.
  for (const finding of services) report({ ...serviceCidrOverlap, waivable: undefined }, { ...finding, hint });
}

const globalCidrOverlap: SubmarinerCheck = {
  code: 'global-cidr-overlap',
  severity: 'error',
  why: "Every member routes the others' Globalnet blocks into its tunnels, and policy knows a member by its block. An address that is also something else would be cut off, or let in.",
  example: exampleMesh({
    members: globalMembers(`globalCidr: '244.3.128.0/17'`),
    fix: ['244.3.128.0/17', '244.4.0.0/16'],
  }),
  *check({ mesh }) {
    const blocks = globalBlocks(mesh);
    const real = realRanges(mesh.members);
    const { broker } = mesh;
    const dialled = [
      broker?.apiEndpoint?.host,
      ...mesh.entries.flatMap(({ gateways }) => gateways.map((each) => each.publicAddress)),
    ];
    // An address inside a range that is listed already would only repeat its finding.
    const addresses = cidrsOf(dialled.filter(isDefined))
      .filter((cidr) => !real.some((range) => overlaps(range.cidr, cidr)))
      .map((cidr): NamedRange => ({ cidr, at: mesh, called: `address ${cidr.address}, which the members dial` }));
    const others = [...real, ...addresses];
    for (const [other, block] of [
      ...pairs(blocks),
      ...blocks.flatMap((each) => others.map((range) => [range, each] as const)),
    ]) {
      if (!overlaps(other.cidr, block.cidr)) continue;
      yield {
        at: block.at,
        prop: block.prop,
        other: other.prop && other.at,
        otherProp: other.prop,
        message: `The ${block.called} overlaps the ${other.called}.`,
        hint: `Use a block that is free, such as '${freeBlockOf(mesh)}'.`,
      };
    }
  },
};

const RESERVED: Readonly<Record<string, string>> = {
  '240.0.0.0/8': 'the tunnels between nodes and their gateway',
  '241.0.0.0/8': 'its VXLAN cable driver',
  '243.0.0.0/8': 'cluster set addresses',
};

const reservedRange: SubmarinerCheck = {
  code: 'reserved-range',
  severity: 'error',
  waivable: true,
  why: 'Submariner keeps `240.0.0.0/8`, `241.0.0.0/8` and `243.0.0.0/8` for itself, and Calico uses `242.0.0.0/8`, the usual range of Globalnet. 241 and 243 serve features that this tree leaves off, so a live cluster can waive them.',
  example: exampleMesh({ members: globalMembers(`globalCidr: '240.4.0.0/16'`), fix: ['240.4', '244.4'] }),
  *check({ mesh }) {
    const blocks = globalBlocks(mesh);
    const calico = mesh.entries.find(({ cni }) => cni === 'calico');
    const reservations = [
      ...Object.entries(RESERVED).map(([text, use]) => ({
        text,
        owner: `Submariner keeps for ${use}`,
        ranges: [...realRanges(mesh.members), ...blocks],
      })),
      ...(calico
        ? [{ text: '242.0.0.0/8', owner: `Calico uses in ${quote(calico.cluster.name)}`, ranges: blocks }]
        : []),
    ];
    for (const { text, owner, ranges } of reservations) {
      for (const { cidr, called, at, prop } of ranges) {
        if (!cidrsOf(text).some((reserved) => overlaps(reserved, cidr))) continue;
        const message = `The ${called} overlaps ${text}, which ${owner}.`;
        yield at === mesh
          ? { at, prop, message, hint: `Use a block outside it, such as '${freeBlockOf(mesh)}'.` }
          : { at, prop, other: mesh, message, hint: 'Move the range, or leave the cluster out of the mesh.' };
      }
    }
  },
};

const submarinerNeedsIpv4: SubmarinerCheck = {
  code: 'submariner-needs-ipv4',
  severity: 'error',
  why: "The mesh is set up for IPv4 alone. A dual-stack cluster joins with its IPv4 ranges, if its Services get an IPv4 address, which is when that `serviceCidr` comes first. The chart cannot carry a broker's IPv6 address.",
  example: {
    source: `const lab = cluster({ name: 'lab', site: paris, kubernetes: '1.34.3', podCidr: ['10.3.0.0/16', 'fd00:3::/48'],
  serviceCidr: ['fd00:103::/112', '10.103.0.0/16'] })
submariner({ name: 'bridge', broker: east, members: [lab] })`,
    fix: [`'fd00:103::/112', '10.103.0.0/16'`, `'10.103.0.0/16', 'fd00:103::/112'`],
  },
  *check({ mesh }) {
    const advice = 'ClusterMesh can join IPv6 clusters that run Cilium.';
    for (const { cluster, podCidr, serviceCidr } of mesh.entries) {
      const [primary] = cidrsOf(cluster.props.serviceCidr);
      const [place, name] = [{ at: cluster, other: mesh }, quote(cluster.name)];
      if (!podCidr && cluster.podCidrs.length > 0) {
        const message = `The pods of ${name} have no IPv4 range, which Submariner needs.`;
        yield { ...place, prop: ['podCidr'], message, hint: `Give the cluster both families. ${advice}` };
      } else if (primary?.family === 6) {
        const message = `The Services of ${name} get their addresses from ${primary.text}, and Submariner needs IPv4.`;
        const hint = serviceCidr
          ? `List serviceCidr in the order that the API server has it, which must be IPv4 first. ${advice}`
          : `Give the cluster both families, with IPv4 first. ${advice}`;
        yield { ...place, prop: ['serviceCidr'], message, hint };
      }
    }
    const { broker } = mesh;
    if (!broker?.apiEndpoint?.host.includes(':')) return;
    const message = `The broker ${quote(broker.name)} has an IPv6 apiEndpoint, ${broker.props.apiEndpoint}.`;
    const hint = 'Give its API server by host name or by IPv4 address.';
    yield { at: broker, prop: ['apiEndpoint'], other: mesh, otherProp: ['broker'], message, hint };
  },
};

export const rangeChecks: readonly SubmarinerCheck[] = [globalCidrOverlap, reservedRange, submarinerNeedsIpv4];
