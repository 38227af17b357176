import { Access } from '../analysis/sets/access.js';
import { requestKind } from '../analysis/sets/requests.js';
import type { Cidr } from '../net/addresses.js';
import { rangesOf } from '../net/ports.js';
import type { Mesh, MeshAddresses } from '../plan/mesh.js';
import type { App, Cluster, Direction, Flow, Plan, Pods } from '../plan/types.js';

// What a flow must come to in a mesh that carries no pod identity. It shares no code with the planning of policies.

/** A flow between two members of such a mesh. */
export interface Crossing {
  readonly flow: Flow;
  readonly mesh: Mesh;
  readonly from: Pods;
  readonly to: Pods;
  readonly caller: MeshAddresses;
  readonly callee: MeshAddresses;
}

export interface AddressRule {
  readonly ranges: readonly Cidr[];
  readonly access: Access;
}

export function accessOf({ ports, http }: Flow): Access {
  const access = Access.ports(rangesOf(ports));
  return http ? access.limitedTo(http.map((request) => requestKind(request))) : access;
}

export function crossingOf(flow: Flow, { meshOf }: Plan): Crossing | undefined {
  const { from, to } = flow;
  if (from.type !== 'pods' || to.type !== 'pods' || from.cluster === to.cluster) return undefined;
  const mesh = meshOf.get(from.cluster);
  const [caller, callee] = [from, to].map(({ cluster }) => mesh?.addresses?.get(cluster));
  return mesh && caller && callee && { flow, mesh, from, to, caller, callee };
}

/** How a cluster sees the other members of its mesh, if that is by address. */
export function othersSeenFrom(cluster: Cluster, { meshOf }: Plan): [Cluster, MeshAddresses][] {
  return [...(meshOf.get(cluster)?.addresses ?? [])].filter(([member]) => member !== cluster);
}

/** The ports of its Service. A CronJob has none. */
export function servedPortsOf(app: App | undefined): App['ports'] {
  return app && app.props.kind !== 'CronJob' ? app.ports : [];
}

/** Whether callers dial its pods one by one, through a headless Service. */
export function hasPodNames(app: App | undefined): boolean {
  return app?.source === 'image' && app.props.kind === 'StatefulSet' && app.ports.length > 0;
}

/** The least that one end must allow. The caller's policy sees a Service's port, and the callee's the pod's. */
export function addressRulesOf({ flow, to, caller, callee }: Crossing, direction: Direction): AddressRule[] {
  const access = accessOf(flow);
  if (direction === 'ingress') return [{ ranges: caller.pods, access }];
  const ports = servedPortsOf(to.app).map(({ protocol, port, targetPort }) => ({
    dialled: Access.port(port, protocol),
    target: Access.port(targetPort, protocol),
  }));
  const dialled = Access.union(ports.map((port) => access.intersect(port.target).movedTo(port.dialled)));
  const unserved = access.subtract(Access.union(ports.map(({ target }) => target)));
  const isDirect = hasPodNames(to.app) || (!callee.exportsOnly && !unserved.isEmpty);
  return [
    { ranges: callee.services, access: dialled },
    { ranges: callee.pods, access: isDirect ? access : Access.NONE },
  ].filter((rule) => !rule.access.isEmpty);
}
