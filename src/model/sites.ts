import type { Waivable } from './common.js';
import { createHandle, nameIn, type Handle, type NamedHandle } from './handle.js';

export interface SiteProps extends Waivable {
  /** Unique in the fleet: lower-case letters, digits and `-`. */
  readonly name: string;
}

export type Site = NamedHandle<'site'>;

/** A data centre or cloud region: a place that fails as a whole. */
export function site(props: SiteProps): Site {
  return createHandle('site', props, site, nameIn(props));
}

export interface LinkProps extends Waivable {
  /** The two sites that it joins, in either order. */
  readonly between: readonly [Site | string, Site | string];
  /** The round-trip time, in milliseconds. */
  readonly rttMs?: number;
  /**
   * The largest packet that gets from a node at one site to a node at the other, in bytes, before any tunnel overhead.
   * A mesh uses the smallest MTU of its links.
   * @default each node detects its own, which may be more than the link carries
   */
  readonly mtu?: number;
  /** What the link carries in each direction, in Mbit/s. The flows that cross it through Submariner must fit. */
  readonly bandwidthMbps?: number;
}

export type Link = Handle<'link'>;

/** The network between two sites. Clusters at different sites can be meshed only over a link. */
export function link(props: LinkProps): Link {
  return createHandle('link', props, link, {});
}
