import { isPod, type End, type Flow } from '../../analysis/flows/listing.js';
import type { Access } from '../../analysis/sets/access.js';
import { getOrAdd, unlessEmpty } from '../../util/collections.js';
import { printable } from '../printable.js';

export interface AccessEntry {
  readonly ports: readonly string[];
  /** Those of `ports` that carry only some requests. */
  readonly http?: Access['http'];
}

export interface FlowEntry extends AccessEntry {
  readonly from: string;
  readonly to: string;
  /** Where an end is a stand-in, and the flow holds only for the unseen pods that match this. */
  readonly fromSelector?: string;
  readonly toSelector?: string;
}

const ENTRIES = new Map<Access, AccessEntry>();

export function accessEntry(access: Access): AccessEntry {
  return getOrAdd(ENTRIES, access, () => ({ ports: access.portNames, http: unlessEmpty(access.http) }));
}

export function flowEntry({ from, to, access }: Flow): FlowEntry {
  const selectorOf = (end: End): string | undefined => (isPod(end) ? end.selector : undefined);
  return {
    from: from.name,
    to: to.name,
    ...accessEntry(access),
    fromSelector: selectorOf(from),
    toSelector: selectorOf(to),
  };
}

export function* mapFlows<T>(flows: Iterable<Flow>, map: (flow: Flow) => T): Generator<T> {
  for (const flow of flows) yield map(flow);
}

/** A spreadsheet runs a cell that starts like a formula, whether or not it is in quotes. */
function cell(text: string = ''): string {
  const inert = printable(text).replace(/^(?=\s*[-+=@])/, "'");
  return /[",;]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export function* flowsAsCsv(flows: Iterable<Flow>): Generator<string> {
  yield 'from,to,ports,http,fromSelector,toSelector\n';
  for (const { from, to, ports, http, fromSelector, toSelector } of mapFlows(flows, flowEntry)) {
    const requests = http?.map((limit) => `${limit.ports.join(' ')}: ${limit.requests.join(' or ')}`).join('; ');
    yield `${[from, to, ports.join(' '), requests, fromSelector, toSelector].map(cell).join(',')}\n`;
  }
}
