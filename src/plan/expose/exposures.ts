import type { Report } from '../../diagnostics/rule.js';
import { listOf, quote } from '../../diagnostics/wording.js';
import type { ExposeProps } from '../../model/expose.js';
import { invalidProp, missingProp, type Declared } from '../../model/read.js';
import { exposeShape } from '../../model/schema/expose.js';
import { asList, isDefined, sortedBy, sortedUnique } from '../../util/collections.js';
import { nameOfEnd } from '../ends.js';
import { unclearPorts } from '../flow-ports.js';
import type { Scope } from '../flows.js';
import { resolveReference, type Resolving } from '../references.js';
import { ineffectiveProp } from '../rules/ineffective-props.js';
import { isServed, type Services } from '../services.js';
import { primaryFamily } from '../topology.js';
import type { App, Cluster } from '../types.js';
import { sourceRanges } from './hops.js';
import type { Backend, Exposure, Via, Visitors } from './types.js';
import { resolveVias } from './vias.js';

const DEFAULT_TTL_SECONDS = 30;

type Expose = Declared<ExposeProps>;

interface Target extends Pick<Exposure, 'app' | 'ports'> {
  readonly clusters: readonly Cluster[];
}

function isRoute({ props }: Expose): boolean {
  return props.via !== undefined && props.via.kind !== 'loadBalancer';
}

function targetOf(declared: Expose, resolving: Resolving): Target | undefined {
  const { report } = resolving;
  const place = { at: declared, prop: ['to'] };
  const reference = declared.props.to === undefined ? undefined : resolveReference(declared.props.to, place, resolving);
  if (!reference) return undefined;
  const { app, clusters = [] } = reference.end.type === 'pods' ? reference.end : {};
  if (app?.faulty.has('ports')) return undefined;
  if (!app || !isServed(app)) {
    const message = app ? `The app ${quote(app.id)} has no Service.` : 'Only an app can be published.';
    const hint = app ? 'An app needs ports to have one, and a CronJob never does.' : 'Pass an app, or app.port(name).';
    return void report(invalidProp, { ...place, message, hint });
  }
  const [first, ...others] = sortedBy(new Set(reference.namedPorts ?? app.ports), ({ name }) => name);
  const refuse = (message: string, hint: string): undefined => void report(unclearPorts, { ...place, message, hint });
  if (!first || (others.length > 0 && (!reference.namedPorts || isRoute(declared)))) {
    const hint = `Use port(name) with one of: ${listOf(app.ports.map(({ name }) => name))}.`;
    const why = reference.namedPorts ? 'a route leads to only one' : 'expose() does not say which it means';
    return refuse(`The app ${quote(app.id)} has several ports, and ${why}.`, hint);
  }
  if (isRoute(declared) && first.protocol !== 'TCP') {
    const message = `The port ${quote(first.name)} of ${quote(app.id)} is ${first.protocol}, and a route carries HTTP.`;
    return refuse(message, 'Publish it via loadBalancer().');
  }
  return { app, ports: [first, ...others], clusters };
}

function visitorsOf(declared: Expose, resolving: Resolving): Visitors[] | undefined {
  const { from } = declared.props;
  const found = asList(from).map((peer, index): Visitors | undefined => {
    const prop = Array.isArray(from) ? ['from', index] : ['from'];
    const reference = resolveReference(peer, { at: declared, prop }, resolving);
    if (reference?.ports) {
      const hint = 'Leave them out: the ports are those of the app.';
      return void resolving.report(unclearPorts, { ...reference.place, message: 'The visitors have ports.', hint });
    }
    return reference && (reference.end.type === 'cidr' ? reference.end : { type: 'world' });
  });
  return from === undefined || found.includes(undefined) ? undefined : sortedBy(found.filter(isDefined), nameOfEnd);
}

/** A Service without a source range of its own family admits anyone. */
function checkRanges({ declared, cluster, via, from }: Exposure, report: Report): void {
  const [ranges, family] = [sourceRanges(from), primaryFamily(cluster) ?? 4];
  if (!ranges || (via.type === 'ingress' ? ranges.length > 0 : ranges.some((range) => range.family === family))) return;
  const message = `from holds no ${ranges.length > 0 ? `IPv${family} ` : ''}address, which a load balancer would take for every address.`;
  const hint = `Name an IPv${family} range that its exceptions do not use up.`;
  report(invalidProp, { at: declared, prop: ['from'], cluster: cluster.name, message, hint });
}

function checkProps(declared: Expose, report: Report): void {
  const { props, faulty } = declared;
  if (props.dns && props.host === undefined && !faulty.has('host')) {
    const hint = "Add it, as in host: 'shop.example.org'.";
    report(missingProp, { at: declared, prop: ['dns'], message: 'A DNS record needs a host.', hint });
  }
  if (props.via?.kind !== 'loadBalancer') return;
  for (const prop of (['path', 'tls'] as const).filter((each) => props[each] !== undefined)) {
    const message = `A load balancer passes connections on as they are, so it cannot honour ${prop}.`;
    report(invalidProp, { at: declared, prop: [prop], message, hint: 'Remove it, or publish via a gateway().' });
  }
  if (props.dns === false && props.host !== undefined) {
    const message = 'host has no effect on a load balancer without dns.';
    report(ineffectiveProp, { at: declared, prop: ['host'], message, hint: 'Remove it.' });
  }
}

/** Only the CNI's own Gateway follows a shared Service into the mesh. Anything else sees the local pods. */
function backendOf(app: App, cluster: Cluster, via: Via, services: Services, { meshOf }: Scope): Backend {
  const clusters = services.instancesFrom(app, cluster);
  if (via.type === 'gateway' && clusters.length > 1 && !meshOf.get(cluster)?.addresses) {
    return { name: services.nameIn(app, cluster), isImport: services.exportsFor(app, cluster) !== undefined, clusters };
  }
  // A load balancer selects the pods itself.
  return { name: via.type === 'loadBalancer' ? '' : services.own(app, cluster), isImport: false, clusters: [cluster] };
}

function recordOf(dns: NonNullable<ExposeProps['dns']>): Exposure['dns'] {
  const { ttlSeconds = DEFAULT_TTL_SECONDS, routing } = typeof dns === 'object' ? dns : {};
  return dns ? { ttlSeconds, routing } : undefined;
}

export function resolveExposures(resolving: Resolving, services: Services, scope: Scope): Exposure[] {
  const vias = resolveVias(resolving);
  return resolving.source.all('expose', exposeShape).flatMap((declared) => {
    const { props, faulty } = declared;
    checkProps(declared, resolving.report);
    const [target, from] = [targetOf(declared, resolving), visitorsOf(declared, resolving)];
    const viaIn = props.via && vias.get(props.via);
    // A faulty host or path would read as "every", and clash with others for no reason.
    if (!target || !from || !viaIn || ['host', 'path', 'name'].some((prop) => faulty.has(prop))) return [];
    const { app, ports } = target;
    const hosts = sortedUnique(asList(props.host));
    const { dns = !isRoute(declared) && hosts.length > 0, path = '/' } = props;
    const common = {
      declared,
      app,
      ports,
      from,
      hosts,
      name: props.name ?? (isRoute(declared) ? app.name : `${app.name}-external`),
      path: path.replace(/(?<=.)\/$/, ''),
      dns: recordOf(dns),
    };
    return target.clusters.flatMap((cluster): Exposure[] => {
      const via = viaIn(cluster, { at: declared, prop: ['via'] });
      if (!via) return [];
      const exposure = { ...common, cluster, via, backend: backendOf(app, cluster, via, services, scope) };
      checkRanges(exposure, resolving.report);
      return [exposure];
    });
  });
}
