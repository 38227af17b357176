import type { Check } from '../../diagnostics/rule.js';
import { countOf, quote } from '../../diagnostics/wording.js';
import { classOf, productionHostsIn } from '../classes.js';
import { countNodes, knowsNodes } from '../nodes.js';
import type { Plan } from '../types.js';
import { examplePool } from './node-examples.js';

/** The fewest members with which etcd survives the loss of one. */
const PRODUCTION_CONTROL_PLANES = 3;

export const tooFewControlPlanes: Check<Plan> = {
  code: 'too-few-control-planes',
  severity: 'error',
  waivable: true,
  why: 'With fewer than three control planes, the loss or the upgrade of one stops the API, and with it every repair and rollout. It holds for a production cluster, and for one with no `class` that runs a production environment. A cluster with only workers in its `nodes` is taken to be managed.',
  example: {
    source: `cluster({ name: 'main', kubernetes: '1.34.3', class: 'production', nodes: [
  ${examplePool('control', 1, `role: 'control-plane'`)},
  ${examplePool('workers', 20)},
] })
cluster({ name: 'managed', kubernetes: '1.34.3', class: 'production' })`,
    fix: ['count: 1,', 'count: 3,'],
  },
  *check(plan) {
    for (const cluster of plan.clusters) {
      // A mistake in a worker changes nothing here, unless it is in its role.
      const nodes = cluster.nodes.filter(({ isControlPlane, faulty }) => isControlPlane || faulty.has('role'));
      if (classOf(cluster, plan) !== 'production' || !knowsNodes({ ...cluster, nodes }, 'role')) continue;
      const count = countNodes(nodes);
      if (count === 0 || count >= PRODUCTION_CONTROL_PLANES) continue;
      const [is, otherwise] = cluster.props.class
        ? ['is a production cluster', "set class: 'non-production'"]
        : ['runs a production environment', 'move that environment'];
      yield {
        at: cluster,
        prop: ['nodes'],
        message: `${quote(cluster.name)} ${is}, but has ${countOf(count, 'control plane')}, so its API survives no failure.`,
        hint: `Give it ${PRODUCTION_CONTROL_PLANES} control planes, or ${otherwise}.`,
      };
    }
  },
};

export const singleProductionCluster: Check<Plan> = {
  code: 'single-production-cluster',
  severity: 'warning',
  waivable: true,
  why: 'A failed upgrade, a bad admission webhook or a lost etcd then takes all of production at once, with nowhere to move it to. It counts the clusters of that `class`, and those of production environments.',
  example: {
    source: `cluster({ name: 'main', kubernetes: '1.34.3', class: 'production' })
cluster({ name: 'second', kubernetes: '1.34.3' })`,
    fix: [`'second',`, `'second', class: 'production',`],
  },
  *check(plan) {
    const { clusters, domains, namespaces } = plan;
    // A reported mistake may have cost production its second cluster.
    if (clusters.some(({ faulty }) => faulty.has('class'))) return;
    if ([...domains, ...namespaces].some(({ incomplete }) => incomplete)) return;
    const [only, another] = clusters.filter(
      (each) => each.props.class === 'production' || productionHostsIn(plan).has(each),
    );
    if (!only || another) return;
    yield {
      at: only,
      prop: [only.props.class ? 'class' : 'name'],
      message: `All of production is on one cluster, ${quote(only.name)}.`,
      hint: 'Split production over two clusters or more, by domain or by site.',
    };
  },
};
