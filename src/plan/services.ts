import { NAME_LABEL } from './apps.js';
import { reachable, type Scope } from './flows.js';
import type { App, Cluster, Plan, Service } from './types.js';

/** No pod has this label. It keeps a Service that stands for one cluster's pods from picking up another's. */
const ELSEWHERE_LABEL = 'sitewright.dev/runs-in';

/** A CronJob's pods come and go, and are not served. */
export function isServed({ ports, props }: App): boolean {
  return ports.length > 0 && props.kind !== 'CronJob';
}

/** Decides which Services each cluster needs, and what callers dial. */
export class Services {
  readonly assumed = new Map<string, Plan['assumedServices'][number]>();
  private readonly byApp = new Map<App, Map<string, Service>>();
  /** As `namespace/name`, the name labels by which apps without `image` are selected. */
  private readonly borrowedNames: ReadonlySet<string>;

  constructor(private readonly scope: Scope) {
    const others = scope.apps.filter(({ source }) => source !== 'image');
    this.borrowedNames = new Set(others.map(({ namespace, selector }) => `${namespace.name}/${selector[NAME_LABEL]}`));
    for (const app of scope.apps) {
      for (const cluster of app.clusters) {
        if (app.source === 'image' || this.isShared(app, cluster)) this.add(app, cluster, undefined);
      }
    }
  }

  /** The instances that the app's own Service leads to from `cluster`. */
  instancesFrom(app: App, cluster: Cluster): Cluster[] {
    return reachable(cluster, app.clusters, app, this.scope);
  }

  /**
   * Provides for callers in `from` that may reach the instances in `to`, and returns the Services that they can dial.
   * The app's own Service would also send calls to instances that policy denies, so a subset gets one Service each.
   */
  provide(app: App, from: Cluster, to: readonly Cluster[]): string[] {
    if (!this.isShared(app, from)) return [this.nameIn(app, from)];
    if (to.length === this.instancesFrom(app, from).length) return [this.add(app, from, undefined)];
    for (const host of to) this.add(app, host, host);
    return to.map((host) => this.add(app, from, host));
  }

  /** Notes that an address names the app's Service in `cluster`, which someone else may have to create. */
  dial(app: App, cluster: Cluster): void {
    if (app.source === 'image' || this.isShared(app, cluster)) return;
    this.assumed.set(`${cluster.name}/${app.id}`, { name: this.nameIn(app, cluster), app, cluster });
  }

  all(): Service[] {
    return [...this.byApp.values()].flatMap((services) => [...services.values()]);
  }

  private isShared(app: App, cluster: Cluster): boolean {
    return app.props.share !== undefined && this.scope.meshOf.has(cluster);
  }

  private nameIn(app: App, cluster: Cluster): string {
    if (app.source === 'image') return app.name;
    // A chart's or a user's Service is not ours to annotate, so a shared app gets a second one.
    return this.isShared(app, cluster) ? `${app.name}-global` : (app.props.service ?? app.name);
  }

  private add(app: App, cluster: Cluster, only: Cluster | undefined): string {
    const name = only ? `${app.name}-${only.name}` : this.nameIn(app, cluster);
    if (!isServed(app)) return name;
    const { share } = app.props;
    const runsHere = app.clusters.includes(cluster);
    const hasPods = only ? only === cluster : runsHere;
    // Local pods with the same labels would take every call, since the mesh prefers them.
    const mayHaveTwins = runsHere || app.source !== 'image' || this.borrowedNames.has(app.id);
    const selector =
      !hasPods && mayHaveTwins ? { ...app.selector, [ELSEWHERE_LABEL]: only?.name ?? 'another-cluster' } : app.selector;
    const discovery = this.scope.meshOf.get(cluster)?.discovery;
    const annotations =
      share && discovery?.type === 'global-service' ? discovery.serviceAnnotations({ share, hasPods }) : undefined;
    const services = this.byApp.get(app) ?? new Map<string, Service>();
    this.byApp.set(
      app,
      services.set(`${cluster.name}/${only?.name ?? ''}`, { name, app, cluster, selector, annotations }),
    );
    return name;
  }
}
