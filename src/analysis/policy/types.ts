import type { PropPath } from '../../diagnostics/rule.js';
import type { Cidr } from '../../net/addresses.js';
import type { Protocol } from '../../net/ports.js';
import type { Manifest } from '../input/types.js';
import type { Access } from '../sets/access.js';
import type { RequestKind } from '../sets/requests.js';
import type { Selector } from './selector.js';

// What a policy says, in no dialect. Every default and every meaning of "empty" has been spelt out by now.

export const DIRECTIONS = ['ingress', 'egress'] as const;
export type Direction = (typeof DIRECTIONS)[number];

export interface PodsPeer {
  readonly type: 'pods';
  readonly selector: Selector;
  /** False where it reaches into the clusters of the mesh. */
  readonly isLocal: boolean;
}

export interface AddressesPeer {
  readonly type: 'addresses';
  readonly range: Cidr;
  readonly except: readonly Cidr[];
}

export type PeerKind =
  | PodsPeer
  | AddressesPeer
  | { readonly type: 'fqdn'; readonly pattern: string }
  | { readonly type: 'entity'; readonly name: string }
  | { readonly type: 'anyone' };

export type Peer = PeerKind & { readonly field: PropPath };

export function peerAt(field: PropPath, peer: PeerKind): Peer {
  // Spelt out for the kind that a large fleet has by the thousand, since spreading is several times slower.
  return peer.type === 'pods'
    ? { type: 'pods', selector: peer.selector, isLocal: peer.isLocal, field }
    : { ...peer, field };
}

/** Stands for a different number in each pod that it leads to. */
export interface NamedPort {
  readonly name: string;
  readonly protocol: Protocol;
  readonly requests?: readonly RequestKind[];
}

export interface Ports {
  readonly access: Access;
  readonly named: readonly NamedPort[];
  /** The names whose look-ups the rule watches, if it has DNS rules. */
  readonly dnsNames?: readonly string[];
}

export interface PolicyRule extends Ports {
  readonly direction: Direction;
  readonly denies: boolean;
  readonly peers: readonly Peer[];
  readonly field: PropPath;
}

/** A NetworkPolicy, or one `spec` of a Cilium policy. */
export interface Policy {
  readonly manifest: Manifest;
  /** The pods that it applies to, always in its own cluster. */
  readonly subject: Selector;
  /** True where it applies to the proxy of Cilium's Gateways, and so to no pod, whatever `subject` says. */
  readonly isOnProxy?: boolean;
  readonly subjectField: PropPath;
  readonly isolates: Readonly<Record<Direction, boolean>>;
  readonly rules: readonly PolicyRule[];
  readonly description?: string;
}
