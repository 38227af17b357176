import type { Check, Finding, PropPath } from '../../diagnostics/rule.js';
import { isHandle } from '../../model/handle.js';
import { formatPath } from '../../model/read.js';
import { isOptionBag } from '../../model/schema/builders.js';
import { isModule, isUnset } from '../../util/records.js';
import { DIRECTIONS, type App, type Cluster, type Namespace, type Plan } from '../types.js';

// Elsewhere `undefined` means "left out", as it does to TypeScript. These are the props whose default may open more.

type Risk = [prop: PropPath, outcome: string];

function* risksOfApp({ namespace, ports, props }: App): Generator<Risk> {
  if (namespace.clusters.length > 1 || namespace.environment)
    yield [['clusters'], 'the app runs in every cluster of its namespace'];
  for (const { name, port } of ports) {
    yield [['ports', name, 'targetPort'], `policies open the pod port ${port}`];
    yield [['ports', name, 'protocol'], 'policies open a TCP port'];
  }
  const open = DIRECTIONS.filter((direction) => !namespace.denies[direction]);
  if (open.length === 0) return;
  yield [['overrides'], 'no override can isolate the app'];
  for (const owner of [[], ...(props.overrides ?? []).map((_, index) => ['overrides', index])]) {
    for (const below of [[], ...open.map((direction) => [direction])]) {
      yield [[...owner, 'defaultDeny', ...below], 'it does not isolate the app'];
    }
  }
}

function* risksOfNamespace({ props, owner, denies, domain }: Namespace): Generator<Risk> {
  const { admin, edit, view } = owner?.props.groups ?? {};
  const grants = (admin ?? edit ?? view) !== undefined && props.access !== 'none';
  const open = DIRECTIONS.filter((direction) => !denies[direction]);
  if (domain && (grants || open.length > 0)) yield [['overrides'], 'no environment is stricter than the others'];
  if (grants) yield [['access'], "the owner's groups get their full roles"];
  if (grants) yield [['owner'], "the domain's owner gets roles in it"];
  for (const index of props.overrides?.keys() ?? []) {
    const own = (...path: PropPath): PropPath => ['overrides', index, ...path];
    if (grants) yield [own('access'), "it does not limit the owner's roles"];
    if (grants) yield [own('owner'), 'the roles stay with the usual owner'];
    if (open.length === 0) continue;
    for (const below of [[], ...open.map((direction) => [direction])]) {
      yield [own('defaultDeny', ...below), 'it does not isolate the namespace'];
    }
  }
}

function* risksOfCluster(cluster: Cluster, worldByAddress: ReadonlySet<Cluster>): Generator<Risk> {
  for (const below of [[], ['namespace'], ['selector'], ['port']]) {
    yield [['dns', ...below], 'policies name that of kube-dns in its place'];
  }
  // The ranges of a cluster that uses world() itself have diagnostics of their own.
  if (worldByAddress.size === 0 || worldByAddress.has(cluster)) return;
  yield [['podCidr'], "world() without Cilium also covers this cluster's pods"];
  yield [['nodeCidr'], "world() without Cilium also covers this cluster's nodes"];
}

/** A missing app may be one that isolates itself. A module may export anything, so only its lists of handles count. */
function* risksOfInclude(entry: unknown, path: PropPath, seen: Set<unknown>): Generator<Risk> {
  if (seen.has(entry)) return;
  seen.add(entry);
  if (Array.isArray(entry)) {
    for (const [index, item] of entry.entries()) yield* risksOfInclude(item, [...path, index], seen);
  }
  const outcome = 'the fleet lacks what was meant there';
  for (const [key, member] of isOptionBag(entry) ? Object.entries(entry) : []) {
    if (!isModule(entry)) yield [[...path, key], outcome];
    if (!Array.isArray(member) || !member.some((item) => isHandle(item))) continue;
    for (const index of member.keys()) yield [[...path, key, index], outcome];
  }
}

/** The clusters whose policies spell `world()` as every address but the fleet's own. */
function usingWorldByAddress({ flows }: Plan): Set<Cluster> {
  const ends = flows.flatMap(({ from, to }) => (from.type === 'world' || to.type === 'world' ? [from, to] : []));
  return new Set(ends.flatMap((end) => (end.type === 'pods' && !end.cluster.props.cni ? [end.cluster] : [])));
}

export function unsetFinding(prop: PropPath, outcome: string): Pick<Finding, 'message' | 'hint'> {
  return {
    message: `${formatPath(prop)} is written but has no value, so ${outcome}.`,
    hint: 'Look for a typo or an import cycle. If no value is meant, leave it out.',
  };
}

export const undefinedValue: Check<Plan> = {
  code: 'undefined-value',
  severity: 'warning',
  waivable: true,
  why: 'A misspelt field or an import cycle gives `undefined`, which reads as a prop that was left out. It is reported where the default may allow traffic, or grant a role, that the intended value would not.',
  example: {
    source: `const regions = { europe: [east] }
app({ name: 'web', namespace: shop, image, clusters: regions.euorpe })`,
    fix: ['euorpe', 'europe'],
  },
  *check(plan) {
    function* among(at: App | Cluster | Namespace | Plan['fleet'], risks: Iterable<Risk>): Generator<Finding> {
      for (const [prop, outcome] of risks) {
        if (isUnset(at.props, ...prop)) yield { at, prop, ...unsetFinding(prop, outcome) };
      }
    }
    const worldByAddress = usingWorldByAddress(plan);
    for (const app of plan.apps) yield* among(app, risksOfApp(app));
    for (const namespace of plan.namespaces) yield* among(namespace, risksOfNamespace(namespace));
    for (const cluster of plan.clusters) yield* among(cluster, risksOfCluster(cluster, worldByAddress));
    yield* among(plan.fleet, risksOfInclude(plan.fleet.props.include, ['include'], new Set()));
  },
};
