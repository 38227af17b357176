import { quote } from '../diagnostics/wording.js';
import { groupBy } from '../util/collections.js';
import { describePods } from './apps.js';
import { isPinnedTo, isSandbox } from './classes.js';
import type { Exposure } from './expose/types.js';
import type { Cluster, End, Environment, Place, Plan } from './types.js';

/** One way in which something permanent needs a sandbox. */
export interface SandboxUse {
  readonly sandbox: Cluster;
  readonly place: Place;
  /** Follows "The sandbox …". */
  readonly problem: string;
  readonly hint: string;
}

/** A branch is as temporary as its list, and runs where its base does, which is judged in its place. */
function isTemporary(environment: Environment | undefined): boolean {
  if (!environment) return false;
  return environment.base !== undefined || environment.props.expires !== undefined || environment.faulty.has('expires');
}

function isPermanent(cluster: Cluster): boolean {
  return !isSandbox(cluster) && !cluster.faulty.has('class');
}

/** What a caller outside the cluster dials. */
function entriesOf({ hosts, via }: Exposure): string[] {
  const address = via.type === 'ingress' ? undefined : via.address;
  return address ? [...hosts, address.text] : [...hosts];
}

function entriesAt(end: End): string[] {
  if (end.type === 'fqdn') return [end.name];
  return end.type === 'cidr' ? end.ranges.map(({ text }) => text) : [];
}

/** A flow to a shared app is one for each instance that a call may land on, so these cover failover too. */
function* calls({ flows, exposures }: Plan): Generator<SandboxUse> {
  const published = groupBy(
    exposures.flatMap((exposure) => entriesOf(exposure).map((entry) => ({ entry, exposure }))),
    ({ entry }) => entry,
  );
  const servedBySandbox = (end: End): Exposure | undefined =>
    entriesAt(end)
      .map((entry) => published.get(entry))
      .find((all) => all?.every(({ exposure }) => isSandbox(exposure.cluster)))?.[0].exposure;
  for (const { from, to, through, place } of flows) {
    if (from.type !== 'pods' || !isPermanent(from.cluster) || isTemporary(from.namespace?.environment)) continue;
    const target = through ?? (to.type === 'pods' ? to : servedBySandbox(to));
    if (!target || !isSandbox(target.cluster)) continue;
    const isShared = to.type === 'pods' && to.app?.props.share !== undefined;
    yield {
      sandbox: target.cluster,
      place,
      problem: `runs ${describePods(target)}, which ${describePods(from)} of ${quote(from.cluster.name)} ${isShared ? 'may call across the mesh' : 'calls'}`,
      hint: isShared
        ? 'Keep the app off the sandbox with clusters, or pin the call to a permanent instance with in(cluster).'
        : 'Call an instance in a permanent cluster, or move the caller into the sandbox.',
    };
  }
}

function* routes({ exposures }: Plan): Generator<SandboxUse> {
  for (const { cluster, app, backend, declared } of exposures) {
    if (!isPermanent(cluster) || isTemporary(app.namespace.environment)) continue;
    for (const sandbox of backend.clusters.filter(isSandbox)) {
      yield {
        sandbox,
        place: { at: declared },
        problem: `runs ${describePods({ app })}, to which the route in ${quote(cluster.name)} may send visitors`,
        hint: 'Keep the app off the sandbox with clusters, or publish only its permanent instances with in(cluster).',
      };
    }
  }
}

/** Visitors of a DNS record or an anycast address land on any cluster that offers it. */
function* sharedEntrances({ exposures }: Plan): Generator<SandboxUse> {
  const offers = exposures.flatMap((exposure) => {
    const { hosts, dns, via } = exposure;
    const anycast =
      via.type !== 'ingress' && via.isAnycast && via.address ? [`anycast address ${via.address.address}`] : [];
    const records = dns ? hosts.map((host) => `DNS record ${quote(host)}`) : [];
    return [...anycast, ...records].map((what) => ({ what, ...exposure }));
  });
  for (const [what, same] of groupBy(offers, (offer) => offer.what)) {
    const lasting = same.find(({ cluster, app }) => isPermanent(cluster) && !isTemporary(app.namespace.environment));
    if (!lasting) continue;
    for (const { cluster: sandbox, declared } of same.filter(({ cluster }) => isSandbox(cluster))) {
      yield {
        sandbox,
        place: { at: declared },
        problem: `shares the ${what} with ${quote(lasting.cluster.name)}, and so takes some of its visitors`,
        hint: 'Publish the app there under a name and an address of its own, or leave it out with in(cluster).',
      };
    }
  }
}

/** Production on a sandbox has a rule of its own, whatever other clusters it has. */
function soleSandbox(environment: Environment | undefined, clusters: readonly Cluster[]): Cluster | undefined {
  const isJudged = environment?.props.class === 'non-production' && !isTemporary(environment);
  return isJudged && clusters.every(isSandbox) ? clusters[0] : undefined;
}

function* homes({ domains, apps }: Plan): Generator<SandboxUse> {
  for (const { name, stages } of domains) {
    for (const { environment, clusters, place } of stages) {
      const sandbox = soleSandbox(environment, clusters);
      if (!sandbox) continue;
      yield {
        sandbox,
        place,
        problem: `holds the environment ${quote(environment.name)} of ${quote(name)}, which has no expires and no permanent cluster`,
        hint: 'Map it to a permanent cluster too, or give the environment an expires.',
      };
    }
  }
  for (const app of apps) {
    const { environment, domain } = app.namespace;
    const sandbox = app.incomplete ? undefined : soleSandbox(environment, app.clusters);
    const stage = sandbox && domain?.stages.find((each) => each.environment === environment);
    if (!sandbox || !stage || stage.clusters.every(isSandbox)) continue;
    yield {
      sandbox,
      place: { at: app, prop: [isPinnedTo(app, sandbox) ? 'pinned' : 'clusters'] },
      problem: `holds ${describePods({ app })}, which the permanent environment ${quote(stage.environment.name)} has on no permanent cluster`,
      hint: 'Run it on a permanent cluster too, or only in an environment with expires.',
    };
  }
}

function* systemParts({ platforms }: Plan): Generator<SandboxUse> {
  for (const [cluster, { reliances = [] }] of platforms) {
    for (const { on: sandbox, what, place, hint } of isPermanent(cluster) ? reliances : []) {
      if (isSandbox(sandbox))
        yield { sandbox, place, hint, problem: `holds ${what}, which ${quote(cluster.name)} needs` };
    }
  }
}

export function sandboxUsesIn(plan: Plan): SandboxUse[] {
  if (!plan.clusters.some(isSandbox)) return [];
  return [calls, routes, sharedEntrances, homes, systemParts].flatMap((find) => [...find(plan)]);
}
