import { contains } from '../net/addresses.js';
import { groupBy } from '../util/collections.js';
import type { App, Cluster, End, Flow, Instance, Pods } from './types.js';

export function podsOf({ app, cluster }: { readonly app: App; readonly cluster: Cluster } | Instance): Pods {
  return { type: 'pods', cluster, namespace: app.namespace, app };
}

/** The name of an end in reasons and messages. Equal ends have equal names. */
export function nameOfEnd(end: End): string {
  switch (end.type) {
    case 'pods':
      return `${end.cluster.name}/${end.namespace?.name ?? '*'}/${end.app?.name ?? '*'}`;
    case 'cidr': {
      const except = end.except.map(({ text }) => text).join(',');
      return `cidr:${end.ranges.map(({ text }) => text).join(',')}${except && ` except ${except}`}`;
    }
    case 'fqdn':
      return `fqdn:${end.name}`;
    default:
      return `entity:${end.type === 'apiServer' ? 'kube-apiserver' : end.type}`;
  }
}

/** Whether everything in `inner` is also in `outer`. */
export function covers(outer: End, inner: End): boolean {
  if (outer.type === 'pods' && inner.type === 'pods') {
    return (
      outer.cluster === inner.cluster &&
      (outer.namespace ?? inner.namespace) === inner.namespace &&
      (outer.app ?? inner.app) === inner.app
    );
  }
  if (outer.type === 'cidr' && inner.type === 'cidr') {
    const whole = inner.ranges.every((range) => outer.ranges.some((own) => contains(own, range)));
    const holes = outer.except.filter((hole) =>
      inner.ranges.some((range) => contains(range, hole) || contains(hole, range)),
    );
    return whole && holes.every((hole) => inner.except.some((own) => contains(own, hole)));
  }
  if (outer.type === 'fqdn' && inner.type === 'fqdn') {
    const [, stars, suffix] = /^(\*\*?)(\..*)$/.exec(outer.name) ?? [];
    if (suffix === undefined || !inner.name.endsWith(suffix)) return outer.name === inner.name;
    return stars === '**' || !/\.|\*\*/.test(inner.name.slice(0, -suffix.length));
  }
  return outer.type === inner.type || (outer.type === 'world' && (inner.type === 'cidr' || inner.type === 'fqdn'));
}

/** The names under which a flow that covers `end` would be filed. */
function wideningsOf(end: End): string[] {
  if (end.type !== 'pods') return [''];
  const { cluster, namespace } = end;
  const widenings: End[] = [end, { type: 'pods', cluster, namespace }, { type: 'pods', cluster }];
  return [...new Set(widenings.map(nameOfEnd))];
}

/** Finds the flows that cover a pair of ends without going through them all. */
export class FlowIndex {
  private index: Map<string, Flow[]> | undefined;

  constructor(private readonly flows: readonly Flow[]) {}

  /** Made when first asked, which in a fleet that uses no address is never. */
  private get byEnds(): Map<string, Flow[]> {
    const keyOf = (end: End): string => (end.type === 'pods' ? nameOfEnd(end) : '');
    return (this.index ??= groupBy(this.flows, ({ from, to }) => `${keyOf(from)} ${keyOf(to)}`));
  }

  /** The flows that lead from `from` to anything but pods. */
  leaving(from: Pods): Flow[] {
    return wideningsOf(from).flatMap((caller) => this.byEnds.get(`${caller} `) ?? []);
  }

  covering(from: End, to: End): Flow[] {
    return wideningsOf(from)
      .flatMap((caller) => wideningsOf(to).flatMap((target) => this.byEnds.get(`${caller} ${target}`) ?? []))
      .filter((flow) => covers(flow.from, from) && covers(flow.to, to));
  }
}
