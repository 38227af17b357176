import type { Report, Rule } from '../diagnostics/rule.js';
import { listOf, quote } from '../diagnostics/wording.js';
import type { AppProps } from '../model/app.js';
import type { Handle } from '../model/handle.js';
import type { Declared } from '../model/read.js';
import { appShape } from '../model/schema/app.js';
import type { Source } from '../model/source.js';
import { parsePort, rangesOf } from '../net/ports.js';
import { sortedEntries } from '../util/collections.js';
import { nameOf, Registry } from './registry.js';
import type { App, AppPort, Cluster, Namespace, Place, Pods, PodSource } from './types.js';

export const NAME_LABEL = 'app.kubernetes.io/name';

export const unclearPodSource: Rule = {
  code: 'unclear-pod-source',
  severity: 'error',
  why: 'Policy finds an app by the labels of its pods. The compiler sets them for `image`; for `helm`, `manifests` or an app that is deployed elsewhere, `selector` must name them.',
  example: {
    source: `app({ name: 'cache', namespace: shop,
  helm: { repository: 'https://charts.example.org', chart: 'cache', version: '1.0.0' } })`,
    fix: ['shop,', `shop, selector: { app: 'cache' },`],
  },
};

export const notInCluster: Rule = {
  code: 'not-in-cluster',
  severity: 'error',
  why: 'An app runs only where its namespace is, and an override, a pin or a dependency means something only where its subject is.',
  example: { source: `app({ name: 'web', namespace: shop, clusters: [plain], image })`, fix: ['plain', 'east'] },
};

export interface Names {
  readonly clusters: Registry<Cluster>;
  readonly namespaces: Registry<Namespace>;
  readonly apps: Registry<App>;
}

export function describe(subject: App | Namespace): string {
  return 'id' in subject ? `app ${quote(subject.id)}` : `namespace ${quote(subject.name)}`;
}

export function describePods({ app, namespace }: Pick<Pods, 'app' | 'namespace'>): string {
  const subject = app ?? namespace;
  return subject ? `the ${describe(subject)}` : 'any pod';
}

export function reportNotIn(subject: App | Namespace, cluster: Cluster, place: Place, report: Report): void {
  if (subject.incomplete) return;
  report(notInCluster, {
    ...place,
    message: `The ${describe(subject)} is not in the cluster ${quote(cluster.name)}.`,
    hint: `It is in: ${listOf(subject.clusters.map(({ name }) => name))}. Use one of those, or add the cluster to it.`,
  });
}

/** The clusters named by `refs`, each of which `subject` must be in. */
export function narrow(
  subject: App | Namespace,
  refs: readonly (Handle | string)[],
  place: Place,
  clusters: Registry<Cluster>,
  report: Report,
): { clusters: Cluster[]; incomplete: boolean } {
  const { found, incomplete } = clusters.findAll(refs, place);
  const outside = found.filter((cluster) => !subject.clusters.includes(cluster));
  for (const cluster of outside) reportNotIn(subject, cluster, place, report);
  return { clusters: found.filter((each) => !outside.includes(each)), incomplete: incomplete || outside.length > 0 };
}

export function resolveApps(source: Source, names: Omit<Names, 'apps'>, report: Report): Registry<App> {
  const apps = new Registry<App>('app', report);
  for (const declared of source.all('app', appShape)) {
    const { props, faulty } = declared;
    const name = nameOf(declared);
    const from = podSourceOf(declared, report);
    const namespace =
      props.namespace === undefined
        ? undefined
        : names.namespaces.find(props.namespace, { at: declared, prop: ['namespace'] });
    if (!namespace) {
      apps.addLost(declared);
      continue;
    }
    const placed = props.clusters
      ? narrow(namespace, props.clusters, { at: declared, prop: ['clusters'] }, names.clusters, report)
      : { clusters: namespace.clusters, incomplete: namespace.incomplete || faulty.has('clusters') };
    const id = `${namespace.name}/${name}`;
    const selector = from === 'image' ? { [NAME_LABEL]: name } : (props.selector ?? {});
    apps.add(id, { ...declared, ...placed, name, id, namespace, source: from, selector, ports: portsOf(props.ports) });
  }
  apps.refuseDuplicates((app) => app.namespace);
  return apps;
}

function podSourceOf(declared: Declared<AppProps>, report: Report): PodSource | undefined {
  const given = (prop: PodSource): boolean => declared.props[prop] !== undefined || declared.faulty.has(prop);
  const refuse = (problem: string, hint: string, prop?: PodSource): undefined => {
    const message = `The app ${quote(nameOf(declared))} ${problem}.`;
    if (!declared.faulty.has('name')) report(unclearPodSource, { at: declared, prop: prop && [prop], message, hint });
    return undefined;
  };
  const [first, second] = (['image', 'helm', 'manifests'] as const).filter(given);
  if (second) return refuse(`has both ${first} and ${second}`, 'Keep one, or declare two apps.', second);
  if (first === 'image' && given('selector')) {
    return refuse(
      'has both image and selector',
      `Remove selector: generated pods are selected by ${NAME_LABEL}.`,
      'selector',
    );
  }
  if (first !== 'image' && !given('selector')) {
    return first
      ? refuse(`has ${first} but no selector`, "Add the labels of its pods, as in selector: { app: 'web' }.", first)
      : refuse('has no pods', 'Add image, helm or manifests, or selector for an app that is deployed elsewhere.');
  }
  return declared.faulty.has('name') ? undefined : (first ?? 'selector');
}

function portsOf(ports: AppProps['ports']): AppPort[] {
  return sortedEntries(ports).flatMap(([name, port]) => {
    if (typeof port === 'object') {
      return [{ name, protocol: port.protocol ?? 'TCP', port: port.port, targetPort: port.targetPort ?? port.port }];
    }
    const set = parsePort(port);
    return (set ? rangesOf(set) : []).map(({ protocol, first }) => ({
      name,
      protocol,
      port: first,
      targetPort: first,
    }));
  });
}
