import type { Check, Report } from '../../diagnostics/rule.js';
import { quote } from '../../diagnostics/wording.js';
import { groupBy, pairs } from '../../util/collections.js';
import { directionsOf, isSystemNamespace, OPEN } from '../namespaces.js';
import { reportNotIn } from '../narrowing.js';
import { duplicateName, nameOf } from '../registry.js';
import type { Cluster, Namespace, Plan } from '../types.js';

export const reservedNamespace: Check<Plan> = {
  code: 'reserved-namespace',
  severity: 'error',
  why: 'Denying `kube-system` or `flux-system` as a whole cuts off DNS or the controller that could undo it, and a second owner of either Namespace could prune it. Nor can `etcd-backup` be declared where `kubeadm()` writes it.',
  example: {
    source: `namespace({ name: 'kube-system', clusters: [east], defaultDeny: true })`,
    fix: [', defaultDeny: true', ''],
  },
  *check({ namespaces }) {
    for (const namespace of namespaces.filter(({ name }) => isSystemNamespace(name))) {
      const { name, props } = namespace;
      const { ingress, egress } = directionsOf(props.defaultDeny, OPEN);
      if (ingress || egress) {
        const hint = 'Remove defaultDeny here, and set it on single apps.';
        yield { at: namespace, prop: ['defaultDeny'], message: `${name} is never denied as a whole.`, hint };
      }
      if (props.create) {
        yield { at: namespace, prop: ['create'], message: `${name} is never created.`, hint: 'Remove create.' };
      }
    }
  },
};

export const dependencyCycle: Check<Plan> = {
  code: 'dependency-cycle',
  severity: 'error',
  why: 'Flux waits for ever on Kustomizations that depend on each other.',
  example: {
    source: `namespace({ name: 'certs', clusters: [east], dependsOn: ['edge'] })
namespace({ name: 'edge', clusters: [east], dependsOn: ['certs'] })`,
    fix: [`, dependsOn: ['edge']`, ''],
  },
  *check({ namespaces, dependencies }) {
    const done = new Set<Namespace>();
    function* cyclesFrom(path: readonly Namespace[], next: Namespace): Generator<[Namespace, ...Namespace[]]> {
      if (path.includes(next)) yield [next, ...path.slice(path.indexOf(next) + 1), next];
      if (done.has(next)) return;
      done.add(next);
      for (const dependency of dependencies.get(next) ?? []) yield* cyclesFrom([...path, next], dependency);
    }
    for (const cycle of namespaces.flatMap((namespace) => [...cyclesFrom([], namespace)])) {
      const message = `These namespaces wait for each other: ${cycle.map(({ name }) => name).join(' → ')}.`;
      yield { at: cycle[0], prop: ['dependsOn'], message, hint: 'Remove one dependsOn. A flow needs none.' };
    }
  },
};

function hintForNamesakes(first: Namespace, again: Namespace): string {
  const copies = [first, again].filter(({ environment }) => environment);
  const origins = copies.map((each) => `${quote(nameOf(each))} in ${quote(each.environment?.name)}`).join(' and of ');
  if (first.handle === again.handle) return `It is the name of ${origins}. Give those environments different suffixes.`;
  if (copies.some((each) => nameOf(each) !== each.name) && nameOf(first) !== nameOf(again)) {
    return `It is the name of ${origins}. Rename a namespace, or that environment or branch.`;
  }
  if (again.supplier) {
    return `It comes with the platform. Remove this declaration, and refer to it by its name, '${again.name}'.`;
  }
  return copies.length > 0
    ? 'Rename one: the domain is no part of the name.'
    : 'Declare it once with all of its clusters, or rename one.';
}

export function checkNamesakes({ namespaces, meshOf }: Plan, report: Report): void {
  for (const namesakes of groupBy(namespaces, ({ name }) => name).values()) {
    for (const [first, again] of pairs(namesakes)) {
      const reach = new Set(first.clusters.flatMap((cluster) => meshOf.get(cluster)?.members ?? [cluster]));
      const cluster = again.clusters.find((each) => reach.has(each));
      if (!cluster) continue;
      const where = first.clusters.includes(cluster) ? 'the cluster' : 'the mesh of';
      // A system's own comes last, and is not the one that the user can change.
      const [at, other] = again.supplier ? [first, again] : [again, first];
      report(duplicateName, {
        at,
        prop: ['name'],
        other,
        message: `The namespace ${quote(again.name)} is declared twice in ${where} ${quote(cluster.name)}.`,
        hint: hintForNamesakes(first, again),
      });
    }
  }
}

export function checkDependencies({ namespaces, clusters, dependencies }: Plan, report: Report): void {
  const check = (owner: Namespace | Cluster, where: readonly Cluster[]): void => {
    for (const dependency of dependencies.get(owner) ?? []) {
      for (const cluster of where.filter((each) => !dependency.clusters.includes(each))) {
        reportNotIn([dependency], cluster, { at: owner, prop: ['dependsOn'] }, report);
      }
    }
  };
  for (const namespace of namespaces) check(namespace, namespace.clusters);
  for (const cluster of clusters) check(cluster, [cluster]);
}
