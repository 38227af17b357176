import type { Check, Finding } from '../../diagnostics/rule.js';
import { quote } from '../../diagnostics/wording.js';
import { groupBy } from '../../util/collections.js';
import { isVia, type Exposure } from '../expose/types.js';
import type { Plan } from '../types.js';

// A visitor who is sent to any of several sites must find the same at each.

interface Offer {
  readonly exposure: Exposure;
  /** Such as `shop.example/api`. */
  readonly what: string;
}

function offersOf(exposure: Exposure): (Offer & { readonly host: string })[] {
  const { hosts, path } = exposure;
  return (hosts.length > 0 ? hosts : ['*']).map((host) => ({ exposure, host, what: host + path }));
}

function* unevenAmong(offers: readonly Offer[], because: string): Generator<Finding> {
  const clusters = [...new Set(offers.map(({ exposure }) => exposure.cluster))];
  for (const [what, same] of groupBy(offers, (offer) => offer.what)) {
    const [{ exposure }] = same;
    const lacking = clusters.find((cluster) => !same.some((each) => each.exposure.cluster === cluster));
    // Two apps for one path in one cluster are a clash, and reported as that.
    const isAlone = (one: Exposure): boolean =>
      same.filter((each) => each.exposure.cluster === one.cluster).length === 1;
    const other = same.find((each) => each.exposure.app.id !== exposure.app.id && isAlone(each.exposure))?.exposure;
    const there = lacking
      ? `nothing in ${quote(lacking.name)}`
      : other && `${quote(other.app.id)} in ${quote(other.cluster.name)}`;
    if (there === undefined) continue;
    yield {
      at: exposure.declared,
      prop: ['to'],
      other: other?.declared,
      message: `${quote(what)} leads to ${quote(exposure.app.id)} in ${quote(exposure.cluster.name)}, but to ${there}, ${because}.`,
      hint: 'Publish the same app in each of these clusters, or give it a host and an address of its own.',
    };
  }
}

export const unevenSites: Check<Plan> = {
  code: 'uneven-sites',
  severity: 'error',
  waivable: true,
  why: 'DNS and anycast send a visitor to any site that has the host or the address, whatever the request. Where a route is missing or leads elsewhere, only some visitors fail. Waive it while you move a host from one app to another.',
  example: {
    source: `const edge = gateway({ name: 'edge', namespace: shop })
const web = app({ name: 'web', namespace: shop, image, ports: { http: 8080 } })
const api = app({ name: 'api', namespace: shop, image, ports: { http: 8080 } })
expose({ to: web, via: edge, from: world(), host: 'shop.example' })
expose({ to: api.in(east), via: edge, from: world(), host: 'shop.example', path: '/api' })`,
    fix: ['api.in(east)', 'api'],
  },
  *check({ exposures }) {
    const isAnycast = (exposure: Exposure): boolean => isVia('gateway')(exposure) && exposure.via.isAnycast;
    const uneven = new Set<unknown>();
    for (const sharing of groupBy(exposures.filter(isAnycast), ({ via }) => via.declared).values()) {
      for (const finding of unevenAmong(sharing.flatMap(offersOf), 'which has the same anycast address')) {
        uneven.add(finding.at);
        yield finding;
      }
    }
    const named = exposures.filter(({ hosts }) => hosts.length > 0).flatMap(offersOf);
    for (const offers of groupBy(named, ({ host }) => host).values()) {
      for (const finding of unevenAmong(offers, 'which serves the same host'))
        if (!uneven.has(finding.at)) yield finding;
    }
  },
};

export const noDnsRouting: Check<Plan> = {
  code: 'no-dns-routing',
  severity: 'warning',
  waivable: true,
  why: 'external-dns lets one cluster own a record. Several can each add an address only as members of a set, which needs a provider with routing policies, and a policy. Otherwise the provider refuses the records, or one site has the name to itself.',
  example: {
    source: `const web = app({ name: 'web', namespace: shop, image, ports: { http: 8080 } })
expose({ to: web, via: loadBalancer(), from: world(), host: 'shop.example',
  dns: { ttlSeconds: 30 } })`,
    fix: ['30', `30, routing: { 'aws-weight': '1' }`],
  },
  check: ({ sharingRecords }) =>
    [...sharingRecords]
      .filter(({ dns, declared }) => !dns?.routing && !declared.faulty.has('dns'))
      .map(({ declared, hosts, cluster }) => ({
        at: declared,
        prop: [declared.props.dns === undefined ? 'host' : 'dns'],
        cluster: cluster.name,
        message: `${quote(hosts.join(', '))} gets a DNS record beside those of other clusters, with no routing policy to choose among them.`,
        hint: "Give your provider's, as in dns: { routing: { 'aws-weight': '1' } }, or use one anycast address.",
      })),
};
