import type { Report } from '../diagnostics/rule.js';
import { quote } from '../diagnostics/wording.js';
import type { AppProps } from '../model/app.js';
import type { NamespaceProps } from '../model/namespace.js';
import { invalidProp, type Declared } from '../model/read.js';
import { LONGEST_NAMESPACE } from '../model/schema/namespace.js';
import { environmentsAmong, isAmong, type Spread } from './environments.js';
import { checkClashes, overridden, RANK } from './overrides.js';
import { nameOf } from './registry.js';
import type { Places } from './topology.js';
import type { Cluster, Domain, Environment, Namespace, Stage } from './types.js';

/** What tells one copy of a namespace from the others. */
export type NamespaceCopy = Pick<
  Namespace,
  'name' | 'props' | 'domain' | 'environment' | 'clusters' | 'usualClusters' | 'incomplete'
>;

export interface Copying {
  readonly places: Places;
  /** The apps that have `pinned`. */
  readonly pinnedApps: readonly Declared<AppProps>[];
  readonly report: Report;
}

function spreadOver(subject: string, stages: readonly Stage[], incomplete: boolean): Spread {
  return { subject, known: stages.map(({ environment }) => environment), incomplete };
}

/** The clusters that apps bring the copy to. What is wrong with a pin is reported with its app. */
function pinnedClusters(copy: Declared<unknown>, name: string, environment: Environment, copying: Copying): Cluster[] {
  const { clusterNames } = copying.places;
  const own = copying.pinnedApps.filter(({ props }) =>
    [copy.handle, nameOf(copy), name].includes(props.namespace ?? ''),
  );
  return own.flatMap((at) => {
    const pins = at.props.pinned ?? [];
    const indexFor = (wanted: Environment | undefined): number =>
      pins.findIndex((pin) => pin.environment === wanted?.handle || pin.environment === wanted?.name);
    const index = [environment, environment.base].map(indexFor).find((each) => each >= 0);
    if (index === undefined) return [];
    return clusterNames.findAll(pins[index]?.clusters ?? [], { at, prop: ['pinned', index, 'clusters'] }).found;
  });
}

/** Every cluster has these, so a copy of that name would hand Kubernetes' or Flux's own to the domain's owner. */
const RESERVED: readonly string[] = ['default', 'flux-system', 'kube-node-lease', 'kube-public', 'kube-system'];

/** False for a name that the copy must not take. */
function checkName(declared: Declared<NamespaceProps>, name: string, stage: Stage, report: Report): boolean {
  if (declared.faulty.has('name')) return true;
  const place = stage.branch ? { ...stage.place, other: declared } : { at: declared, prop: ['name'] };
  if (name.length > LONGEST_NAMESPACE) {
    report(invalidProp, {
      ...place,
      message: `The namespace ${quote(name)} has ${name.length} characters, and Flux leaves room for ${LONGEST_NAMESPACE}.`,
      hint: stage.branch ? 'Give the branch a shorter name.' : "Shorten its name, or its environment's suffix.",
    });
  }
  if (name === nameOf(declared) || !RESERVED.includes(name)) return true;
  report(invalidProp, {
    ...place,
    message: `In ${quote(stage.environment.name)}, the namespace ${quote(nameOf(declared))} would be ${quote(name)}, which is the cluster's own.`,
    hint: stage.branch
      ? 'Rename the branch, or take it off the list.'
      : "Change its name, or its environment's suffix.",
  });
  return false;
}

/** One for each environment of the domain that has the namespace. */
export function copiesIn(domain: Domain, declared: Declared<NamespaceProps>, copying: Copying): NamespaceCopy[] {
  const { places, report } = copying;
  const { props, faulty } = declared;
  const [declaredName, lookup] = [nameOf(declared), { environments: places.environmentNames, report }];
  const ofDomain = spreadOver(`domain ${quote(domain.name)}`, domain.stages, domain.incomplete);
  const wanted =
    props.environments &&
    environmentsAmong(ofDomain, props.environments, { at: declared, prop: ['environments'] }, lookup);
  const incomplete = domain.incomplete || faulty.has('environments') || (wanted?.incomplete ?? false);
  const stages = domain.stages.filter(
    ({ environment, branch }) =>
      (!wanted || isAmong(environment, wanted.found)) && (branch?.namespaces?.includes(declaredName) ?? true),
  );

  const own = spreadOver(`namespace ${quote(declaredName)}`, stages, incomplete);
  const overrides = (props.overrides ?? []).map((override, index) => {
    const place = { at: declared, prop: ['overrides', index, 'environments'] };
    return { override, index, named: environmentsAmong(own, override.environments, place, lookup).found };
  });

  const allowed = stages.filter((stage) => checkName(declared, declaredName + stage.environment.suffix, stage, report));
  return allowed.map((stage) => {
    const { environment, clusters } = stage;
    const name = declaredName + environment.suffix;
    const holding = overrides
      .filter(({ named }) => isAmong(environment, named))
      .map((each) => ({ ...each, rank: each.named.includes(environment) ? RANK.environment : RANK.baseOfBranch }))
      .sort((a, b) => a.rank - b.rank);
    const ownOverrides = holding.filter(({ rank }) => rank === RANK.environment);
    checkClashes(ownOverrides, { at: declared, name: declaredName }, () => ['environment', environment.name], report);
    const settings = overridden(
      props,
      holding.map(({ override }) => override),
    );
    return {
      name,
      props: { ...props, ...settings },
      domain,
      environment,
      clusters: [...new Set([...clusters, ...pinnedClusters(declared, name, environment, copying)])],
      usualClusters: clusters,
      incomplete,
    };
  });
}
