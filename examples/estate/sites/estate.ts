import { address, app, domain, environment, expose, fleet, loadBalancer, namespace, owner } from 'sitewright';
import type { App, Domain, Expose, Fleet, Namespace, Owner } from 'sitewright';
import { BRANCHES } from './branches.js';
import { groupOf, sandboxOf, type Group, type GroupName } from './clusters.js';
import { idOf, syntheticApps, type DomainShare, type SyntheticApp } from './synthetic.js';

export const APPS = 2500;

export const DOMAINS: readonly (DomainShare & { readonly group: GroupName })[] = [
  { name: 'storefront', group: 'a', weight: 75, hub: 'catalogue' },
  { name: 'checkout', group: 'a', weight: 75 },
  { name: 'payments', group: 'b', weight: 85, hub: 'ledger' },
  { name: 'identity', group: 'c', weight: 60, hub: 'accounts' },
  { name: 'logistics', group: 'd', weight: 130, hub: 'events' },
  { name: 'analytics', group: 'd', weight: 100 },
];

const dev = environment({ name: 'dev', class: 'non-production' });
const staging = environment({ name: 'staging', class: 'non-production' });
const preprod = environment({ name: 'preprod', class: 'production' });
const prod = environment({ name: 'prod', class: 'production' });

function team(name: string): Owner {
  return owner({ name, groups: { edit: `${name}-developers`, view: 'auditors' }, reviewers: [`@example/${name}`] });
}

function domainOf(name: string, { nonProduction, production }: Group): Domain {
  return domain({
    name,
    owner: team(name),
    environments: [dev.in(nonProduction), staging.in(nonProduction), preprod.in(production), prod.in(production)],
    branches: { basedOn: dev, list: BRANCHES[name] ?? [] },
  });
}

function namespaceOf(name: string, home: Domain | string): Namespace {
  return namespace({
    name,
    domain: home,
    quota: { requests: { cpu: '8', memory: '20Gi' }, pods: 60 },
    limitRange: { defaultRequests: { cpu: '50m', memory: '64Mi' } },
    overrides: [
      { environments: [dev], podSecurity: { enforce: 'baseline' } },
      { environments: [preprod, prod], access: 'view' },
      { environments: [prod], quota: { requests: { cpu: '32', memory: '80Gi' }, pods: 200 } },
    ],
  });
}

/** `identity-1/accounts` is found in `ACCOUNTS_ADDR`. */
function variableFor(target: string): string {
  return `${target.replace(/.*\//, '').replaceAll('-', '_').toUpperCase()}_ADDR`;
}

function appOf({ name, namespace: home, image, millicores, mebibytes, productionReplicas, calls }: SyntheticApp): App {
  return app({
    name,
    namespace: home,
    image,
    replicas: 1,
    ports: { http: { port: 80, targetPort: 8080 } },
    probes: { readiness: { http: { port: 'http', path: '/ready' } } },
    resources: { requests: { cpu: `${millicores}m`, memory: `${mebibytes}Mi` } },
    calls,
    env: Object.fromEntries(calls.map((target) => [variableFor(target), address(target)])),
    overrides: [{ environments: [prod], replicas: productionReplicas }],
  });
}

/** Other groups call a hub at its load balancer, which has an address in each environment. A branch has none. */
function publish(hub: SyntheticApp, index: number, callers: readonly Domain[]): Expose[] {
  return [dev, staging, preprod, prod].map(({ name }, position) =>
    expose({
      to: `${name}/${idOf(hub)}`,
      from: callers,
      via: loadBalancer({ address: `192.0.2.${10 * (index + 1) + position}` }),
    }),
  );
}

/** The benchmark asks for other numbers of apps, and the node pools grow to hold them. */
export function estate(apps: readonly SyntheticApp[] = syntheticApps(DOMAINS, APPS)): Fleet {
  const platform = team('platform');
  const scale = Math.ceil(apps.length / APPS);
  const groupNames = new Set(DOMAINS.map(({ group }) => group));
  const domains = [...groupNames].flatMap((groupName) => {
    const group = groupOf(groupName, platform, scale);
    return DOMAINS.filter((each) => each.group === groupName).map(({ name }) => domainOf(name, group));
  });
  const homes = new Map(apps.map((each) => [each.namespace, each.domain]));
  const hubs = apps.filter(({ name }) => DOMAINS.some(({ hub }) => hub === name));
  return fleet({
    name: 'estate',
    include: [
      domains,
      [...homes].map(([name, home]) => namespaceOf(name, home)),
      apps.map(appOf),
      hubs.flatMap((hub, index) => publish(hub, index, domains)),
      namespace({ name: 'playground', clusters: [sandboxOf(platform)], owner: platform }),
    ],
  });
}
