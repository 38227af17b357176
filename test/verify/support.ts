import { expect } from '@jest/globals';
import { dump, loadAll } from 'js-yaml';
import { allow, app, cidr, cilium, cluster, clusterMesh, fleet, fqdn, namespace, type Fleet } from 'sitewright';
import type { FleetProps } from 'sitewright';
import { connectivityOf } from '../../src/analysis/flows/connectivity.js';
import { Enforcement } from '../../src/analysis/flows/enforcement.js';
import { Listing } from '../../src/analysis/flows/listing.js';
import { byWorkload } from '../../src/analysis/flows/relation.js';
import { unevaluatedOf } from '../../src/analysis/flows/unevaluated.js';
import { readFleet } from '../../src/analysis/fleet/fleet.js';
import { memoryFiles } from '../../src/analysis/input/file-sets.js';
import { readSnapshot } from '../../src/analysis/input/snapshot.js';
import { Universe } from '../../src/analysis/peers/universe.js';
import { compile, type Compiled, type Damage } from '../../src/compile.js';
import { countOf } from '../../src/diagnostics/wording.js';
import type { Plan } from '../../src/plan/types.js';
import { flowEntry, type FlowEntry } from '../../src/render/flows/records.js';
import { asWritten } from '../../src/tree/records.js';
import type { Publication } from '../../src/tree/tree.js';
import type { Counts } from '../../src/verify/counts.js';
import { copyOutline } from '../../src/verify/outline.js';
import { ReadingAhead } from '../../src/verify/reading-ahead.js';
import { verifyRules } from '../../src/verify/rules.js';
import { TODAY, type Json } from '../support/compile.js';
import { image, paris } from '../support/fleet.js';

export const OUR_BUG = 'This is a bug in Sitewright. Please report it, with the source.';

/** Plain NetworkPolicies, or a mesh of this version of Cilium. The two differ on a peer without a cluster label. */
export const NETWORKS = ['plain', '1.17.18', '1.19.6'] as const;
export type Network = (typeof NETWORKS)[number];
export const MESHES = NETWORKS.filter((network) => network !== 'plain');

/** What the thread of a fast track would answer. */
function answerOnThread(written: Publication, plan: Plan): Counts | undefined {
  const [reading, files] = [new ReadingAhead(), asWritten(written)];
  reading.take([...files]);
  return reading.judge(structuredClone({ outline: copyOutline(plan), size: files.size }));
}

/** Only the main thread knows who wrote an object, and so which faults the source has asked for. */
function mayBeExcused({ output, design }: Compiled): boolean {
  const hasOwnObjects = design!.outputs.some(({ entries }) => entries.some(({ origin }) => origin !== 'compiler'));
  return (
    /enforcement altered/.test(output!.verified) || (hasOwnObjects && /open by declaration/.test(output!.verified))
  );
}

/** Every tree of these suites is also judged as on the other thread, which may pass only what verifies here. */
export function compiled(root: Fleet, damage: Damage = (written) => written): Compiled {
  let read: Publication | undefined;
  const result = compile(root, { today: TODAY, expiry: 'error' }, (written) => (read = damage(written)));
  const counts = read && answerOnThread(read, result.design!.plan);
  const verified = result.output?.verified;
  if (
    result.diagnostics.some(({ code }) => verifyRules.some((rule) => rule.code === code)) ||
    verified?.includes('waived')
  ) {
    expect(counts).toBeUndefined();
  } else if (verified && (counts || !mayBeExcused(result))) {
    expect(verified).toContain(`allow ${countOf(counts!.flows, 'declared flow')}`);
  }
  return result;
}

export function findings(root: Fleet, damage?: Damage): string[] {
  return compiled(root, damage).diagnostics.map(({ code, message }) => `${code}: ${message}`);
}

/** What `sitewright flows` would list for the tree of a fleet. */
export function readBack(root: Fleet): { flows: FlowEntry[]; unevaluated: string[]; verified: string } {
  const { diagnostics, output } = compiled(root);
  if (!output) throw new Error(diagnostics.map(({ code, message }) => `${code}: ${message}`).join('\n'));
  const read = readFleet(readSnapshot(memoryFiles(asWritten(output), 'dist')));
  const universe = new Universe([read]);
  const enforcement = new Enforcement(universe, universe.population(0));
  const listing = new Listing(universe, byWorkload(connectivityOf(enforcement), universe), { isBrief: true });
  return {
    flows: Array.from(listing.flows(), flowEntry),
    unevaluated: unevaluatedOf(universe, enforcement.population).map(({ rule }) => rule.code),
    verified: output.verified,
  };
}

/** `change` edits a document in place, or gives null to drop it. It throws if that changes nothing. */
export function editing(isFile: (path: string) => boolean, change: (document: Json, path: string) => unknown): Damage {
  return ({ tree, facts }) => {
    const changed = [...tree].flatMap(([path, content]): [string, string][] => {
      if (!isFile(path)) return [];
      const documents = loadAll(Buffer.from(content).toString());
      const before = JSON.stringify(documents);
      const kept = documents.filter((document) => change(document, path) !== null);
      return JSON.stringify(kept) === before ? [] : [[path, kept.map((each) => dump(each)).join('---\n')]];
    });
    if (changed.length === 0) throw new Error('The damage changed nothing.');
    return { tree: new Map([...tree, ...changed]), facts };
  };
}

/** `id` is `cluster/namespace/name`. */
export function onPolicy(id: string, change: (spec: Json) => unknown): Damage {
  const [site, space, name] = id.split('/');
  return editing(
    (path) => path.startsWith(`${site}/namespaces/${space}/`),
    ({ kind, metadata, spec }) => (kind.endsWith('NetworkPolicy') && metadata.name === name ? change(spec) : undefined),
  );
}

export function withoutFiles(pattern: RegExp): Damage {
  return ({ tree, facts }) => ({ tree: new Map([...tree].filter(([path]) => !pattern.test(path))), facts });
}

export function peersOf(rule: Json): Json[] {
  return rule.from ?? rule.to ?? rule.fromEndpoints ?? rule.toEndpoints ?? rule.fromCIDRSet ?? rule.toCIDRSet ?? [];
}

export function portsOf(rule: Json): Json[] {
  return rule.ports ?? rule.toPorts?.[0].ports ?? [];
}

/** The pod labels of a rule's first peer, in either dialect. */
export function labelsOf(rule: Json): Json {
  const [peer] = peersOf(rule);
  return (peer.podSelector ?? peer).matchLabels;
}

export function ruleWith(rules: readonly Json[], text: string): Json {
  return rules.find((rule) => JSON.stringify(rule).includes(text));
}

interface Extras {
  /** Put on every declaration that a finding could point at. */
  readonly waive?: Record<string, string>;
  readonly include?: FleetProps['include'];
}

/** Two clusters. `shop` and `ops` deny both directions, and `lobby` is open. */
export function shopFleet(network: Network, { waive, include = [] }: Extras = {}): Fleet {
  const isMeshed = network !== 'plain';
  const waived = waive && { waive };
  const clusters = ['east', 'west'].map((name, at) =>
    cluster({
      name,
      site: paris,
      kubernetes: '1.32.3',
      apiEndpoint: `172.16.${at}.1:6443`,
      podCidr: `10.${at + 1}.0.0/16`,
      serviceCidr: `10.10${at}.0.0/16`,
      ...(isMeshed && {
        cni: cilium({ version: network, loadBalancer: { cidr: `172.17.${at}.0/28`, announce: 'l2' } }),
      }),
      ...waived,
    }),
  );
  const members = clusters.map((each, at) => ({ cluster: each, id: at + 1, address: `172.17.${at}.1` }));
  const shop = namespace({ name: 'shop', clusters, ...waived });
  const ops = namespace({ name: 'ops', clusters: ['east'], ...waived });
  const lobby = namespace({ name: 'lobby', clusters: ['east'], defaultDeny: false, ...waived });
  const common = { namespace: shop, ...waived };
  const db = app({ ...common, name: 'db', selector: { app: 'db', role: 'primary' }, ports: { sql: 5432 } });
  const web = app({
    ...common,
    name: 'web',
    image,
    ports: { http: { port: 80, targetPort: 8080 } },
    calls: [db.port('sql'), cidr('203.0.113.0/24', 443)],
  });
  const probe = app({ name: 'probe', namespace: ops, image, ...waived });
  const flows = [
    allow({ from: probe, to: web.port('http'), ...waived }),
    allow({ from: db.in('east'), to: probe, ports: [9000], ...waived }),
  ];

  const pay = app({ ...common, name: 'pay', image, clusters: ['east'], share: 'balanced', ports: { api: 7000 } });
  const onlyWithCilium = [
    clusterMesh({ name: 'compass', members }),
    pay,
    allow({ from: web.in('west'), to: pay.port('api'), http: [{ method: 'GET' }], ...waived }),
    allow({ from: pay, to: fqdn('api.bank.example', 443), ...waived }),
  ];
  return fleet({
    name: 'test',
    include: [clusters, lobby, db, web, probe, flows, isMeshed ? onlyWithCilium : [], ...include],
    ...waived,
  });
}
