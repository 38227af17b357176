// SYNTHETIC DATA. These apps exist nowhere: a seeded generator makes the same ones on every run.

export interface SyntheticApp {
  readonly domain: string;
  readonly namespace: string;
  readonly name: string;
  readonly image: string;
  readonly millicores: number;
  readonly mebibytes: number;
  readonly productionReplicas: number;
  /** As `namespace/name`. */
  readonly calls: readonly string[];
}

export interface DomainShare {
  readonly name: string;
  /** Domains of one group share their clusters. */
  readonly group: string;
  /** Its part of the apps, against that of the others. */
  readonly weight: number;
  /** The name of its app that every domain calls. */
  readonly hub?: string;
}

export const APPS_PER_NAMESPACE = 25;

/** Park and Miller's generator, whose products stay exact in a double. */
function randomFrom(seed: number): <Item>(items: readonly Item[]) => Item {
  let state = seed;
  return <Item>(items: readonly Item[]): Item => {
    state = (state * 48_271) % 2_147_483_647;
    return items[state % items.length] as Item;
  };
}

type Named = Pick<SyntheticApp, 'domain' | 'namespace' | 'name'>;

export function idOf({ namespace, name }: Named): string {
  return `${namespace}/${name}`;
}

/** A domain's hub is its first app. */
function namesIn(domains: readonly DomainShare[], count: number): Named[][] {
  const total = domains.reduce((sum, { weight }) => sum + weight, 0);
  let weightSoFar = 0;
  return domains.map(({ name: domain, weight, hub }) => {
    const first = Math.round((count * weightSoFar) / total);
    weightSoFar += weight;
    return Array.from({ length: Math.round((count * weightSoFar) / total) - first }, (_, index) => ({
      domain,
      namespace: `${domain}-${Math.floor(index / APPS_PER_NAMESPACE) + 1}`,
      name: hub && index === 0 ? hub : `service-${first + index + 1}`,
    }));
  });
}

/** Each app calls one app of its namespace, one of its group and one hub, less any repeat. */
export function syntheticApps(domains: readonly DomainShare[], count: number, seed: number = 2500): SyntheticApp[] {
  const pick = randomFrom(seed);
  const names = namesIn(domains, count);
  const hubs = names.flatMap((own, index) => (domains[index]?.hub ? own.slice(0, 1) : []));
  return names.flatMap((own, position) => {
    const group = names.filter((_, index) => domains[index]?.group === domains[position]?.group).flat();
    return own.map((app, index) => {
      const start = index - (index % APPS_PER_NAMESPACE);
      const targets = new Set([pick(own.slice(start, start + APPS_PER_NAMESPACE)), pick(group), pick(hubs)]);
      targets.delete(app);
      return {
        ...app,
        image: `registry.example/${app.domain}/${app.name}:1.${pick([0, 1, 2, 3, 4, 5, 6, 7])}.0`,
        millicores: pick([50, 100, 100, 200]),
        mebibytes: pick([128, 256, 256, 512]),
        productionReplicas: hubs.includes(app) ? 12 : pick([2, 2, 3, 4]),
        calls: [...targets].map(idOf),
      };
    });
  });
}
