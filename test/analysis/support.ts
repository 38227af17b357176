import type { Assumptions } from '../../src/analysis/cilium-setup.js';
import { readFleet, type Fleet } from '../../src/analysis/fleet/fleet.js';
import { connectivityOf } from '../../src/analysis/flows/connectivity.js';
import { Enforcement } from '../../src/analysis/flows/enforcement.js';
import { isPod, Listing, type End, type Flow } from '../../src/analysis/flows/listing.js';
import { byWorkload } from '../../src/analysis/flows/relation.js';
import { unevaluatedOf as unevaluatedNotices } from '../../src/analysis/flows/unevaluated.js';
import { memoryFiles } from '../../src/analysis/input/file-sets.js';
import { readSnapshot } from '../../src/analysis/input/snapshot.js';
import { Universe } from '../../src/analysis/peers/universe.js';
import { describeAccess } from '../../src/analysis/sets/access.js';

/** One manifest, as YAML or as an object. */
export type Document = string | object;

/** The documents of one cluster without a name, or those of several by name. */
export type Source = readonly Document[] | Readonly<Record<string, readonly Document[]>>;

export interface Options extends Assumptions {
  /** As `flows --all`. */
  readonly all?: boolean;
}

export function fleetOf(source: Source, assumptions: Assumptions = {}): Fleet {
  const multiCluster = !Array.isArray(source);
  const clusters = Object.entries((multiCluster ? source : { all: source }) as Record<string, readonly Document[]>);
  const textOf = (document: Document) => (typeof document === 'string' ? document : JSON.stringify(document));
  const files = clusters.map(([name, documents]) => [`${name}.yaml`, documents.map(textOf).join('\n---\n')] as const);
  const snapshot = readSnapshot(memoryFiles(new Map(files), '/repo/k8s', 'k8s'), { multiCluster });
  // A slip in a test's own YAML would otherwise pass for a policy that allows or isolates nothing.
  if (snapshot.notices.length > 0) throw new Error(snapshot.notices.map(({ message }) => message).join('\n'));
  return readFleet(snapshot, assumptions);
}

export function listingOf(source: Source, options: Options = {}): Listing {
  const universe = new Universe([fleetOf(source, options)]);
  const connectivity = connectivityOf(new Enforcement(universe, universe.population(0)));
  return new Listing(universe, byWorkload(connectivity, universe), { isBrief: !options.all });
}

export function nameOf(end: End): string {
  return isPod(end) && end.selector !== undefined ? `${end.name}[${end.selector}]` : end.name;
}

function portsOf({ access }: Flow): string {
  return describeAccess(access).replace('all ports', 'all');
}

/** Sorted, each as `from -> to ports`. */
export function linesOf(listing: Listing): string[] {
  return Array.from(listing.flows(), (flow) => `${nameOf(flow.from)} -> ${nameOf(flow.to)} ${portsOf(flow)}`).sort();
}

export function flowsOf(source: Source, options?: Options): string[] {
  return linesOf(listingOf(source, options));
}

function othersOf(listing: Listing, own: 'from' | 'to', name: string): string[] {
  const flows = [...listing.flows()].filter((flow) => nameOf(flow[own]) === name);
  return flows.map((flow) => `${nameOf(flow[own === 'to' ? 'from' : 'to'])} ${portsOf(flow)}`).sort();
}

/** Sorted, each as `from ports`. */
export function callersOf(name: string, source: Source, options?: Options): string[] {
  return othersOf(listingOf(source, options), 'to', name);
}

/** Sorted, each as `to ports`. */
export function calleesOf(name: string, source: Source, options?: Options): string[] {
  return othersOf(listingOf(source, options), 'from', name);
}

/** What `callersOf` or `calleesOf` gives when all of `peers` have the same ports. */
export function on(ports: string, ...peers: readonly string[]): string[] {
  return peers.map((peer) => `${peer} ${ports}`).sort();
}

/** Each as `[code] message`. */
export function unevaluatedOf(source: Source, options?: Options): string[] {
  const fleet = fleetOf(source, options);
  const universe = new Universe([fleet]);
  const notices = unevaluatedNotices(universe, universe.population(0));
  return notices.map(({ rule, message }) => `[${rule.code}] ${message}`);
}

export function codesOf(source: Source, options?: Options): string[] {
  return unevaluatedOf(source, options).map((line) => line.slice(1, line.indexOf(']')));
}
