import { runChecks, type Report, type Rule } from '../diagnostics/rule.js';
import type { App, Cluster, Flow, Placement, Plan } from '../plan/types.js';
import type { Tree } from '../tree/tree.js';
import { firstOfEach, groupBy, isDefined, sortedBy } from '../util/collections.js';
import { bootstrapReadme } from './bootstrap/readme.js';
import { referenceFiles } from './exports.js';
import { contentOf, fluxFiles, layerContents } from './flux.js';
import { entriesOf, type Layer, type LayerFile } from './layer.js';
import { dependencyNames, namespaceLayer, type Emitting } from './namespace-layer.js';
import { networkPolicyDialect, notExpressible, widerThanDeclared } from './policy/network-policy.js';
import type { Emitted } from './rules/emitted.js';
import { checkObjectsStayHome, objectOutsideEnvironment } from './rules/environments.js';
import { checkExports, exportConflict, invalidExport } from './rules/exports.js';
import { checkKustomizationSizes, kustomizationSizeChecks } from './rules/kustomization-size.js';
import { checkNodeLoad, nodeLoadRules } from './rules/node-load.js';
import { checkSystemNamespaces, duplicateObject, invalidObject } from './rules/objects.js';
import { checkPodLabels, podSecurityViolation, selectorMatchesNothing } from './rules/pods.js';
import { addressOutsidePool, checkPools, duplicateAddress, poolExhausted } from './rules/pools.js';
import { missingDecryption, plaintextSecret } from './rules/secrets.js';
import { checkCopiedServices } from './rules/services.js';
import { checkStorageClasses, storageClassRules } from './rules/storage-classes.js';
import { alteredText, checkText, unsupportedText } from './rules/text.js';
import type { Contribution, Expansion } from './system.js';
import { checkTenancy } from './tenancy/check.js';
import { codeownersFiles } from './tenancy/codeowners.js';
import { constructsFailed, constructsFile } from './user/constructs.js';
import { invalidManifest, manifestNotFound, Manifests } from './user/manifests.js';

const checks = [
  duplicateObject,
  invalidObject,
  missingDecryption,
  plaintextSecret,
  podSecurityViolation,
  selectorMatchesNothing,
];

export const emitRules: readonly Rule[] = [
  ...checks,
  ...storageClassRules,
  addressOutsidePool,
  duplicateAddress,
  poolExhausted,
  ...kustomizationSizeChecks,
  ...nodeLoadRules,
  alteredText,
  constructsFailed,
  exportConflict,
  invalidExport,
  invalidManifest,
  manifestNotFound,
  notExpressible,
  objectOutsideEnvironment,
  unsupportedText,
  widerThanDeclared,
];

/** One cluster's objects, checked but not yet turned into text. */
export interface ClusterOutput extends Emitted {
  readonly contributions: readonly Contribution[];
  readonly layers: readonly Layer[];
  readonly roots: readonly LayerFile[];
}

export type OnStage = (stage: string, cluster?: string) => void;

function ownLayers(cluster: Cluster, plan: Plan, report: Report): Layer[] {
  const file = constructsFile({ cluster }, report);
  // The layer stays while the function does, so that Flux prunes the last object that leaves it.
  if (!cluster.props.constructs) return [];
  const dependsOn = dependencyNames(plan.dependencies.get(cluster));
  return [{ section: 'platform', name: 'constructs', files: [file], dependsOn, decrypts: true }];
}

/** A system's own namespace has a folder only while the fleet puts something in it. */
function neededLayer(placement: Placement, emitting: Emitting): Layer[] {
  const layer = namespaceLayer(placement, emitting);
  return placement.namespace.supplier && entriesOf([layer]).length === 0 ? [] : [layer];
}

function apiCallersIn(cluster: Cluster, toApiServer: readonly Flow[]): Set<App> {
  const callers = toApiServer.map(({ from }) =>
    from.type === 'pods' && from.cluster === cluster ? from.app : undefined,
  );
  return new Set(callers.filter(isDefined));
}

/** Makes and checks every object. It runs after mistakes too, so that one run finds them all. */
export function emit(plan: Plan, expansions: readonly Expansion[], report: Report, onStage?: OnStage): ClusterOutput[] {
  const manifests = new Manifests(report);
  const placementsIn = groupBy(plan.placements, ({ cluster }) => cluster);
  const toApiServer = plan.flows.filter(({ to }) => to.type === 'apiServer');
  const outputs = sortedBy(plan.clusters, ({ name }) => name).map((cluster) => {
    onStage?.('Making objects', cluster.name);
    const contributions = expansions.map((each) => each.contribute(cluster, plan)).filter(isDefined);
    const dialect = contributions.find((each) => each.dialect)?.dialect ?? networkPolicyDialect(cluster, plan);
    const exposures = plan.exposures.filter((each) => each.cluster === cluster);
    const additions = contributions.flatMap((each) => each.additions ?? []);
    const apiCallers = apiCallersIn(cluster, toApiServer);
    const here = placementsIn.get(cluster) ?? [];
    const supplied = new Set(here.flatMap(({ namespace }) => (namespace.supplier ? [namespace.name] : [])));
    const emitting = { plan, dialect, manifests, exposures, additions, supplied, apiCallers, report };
    // Namesakes are reported as such, and would only clash again here.
    const placements = firstOfEach<Placement>(here, ({ namespace }) => namespace.name);
    const layers = [
      ...contributions.flatMap((each) => each.layers),
      ...ownLayers(cluster, plan, report),
      ...placements.flatMap((placement) => neededLayer(placement, emitting)),
    ];
    const roots = fluxFiles(layers, cluster, plan);
    const entries = [...roots.flatMap((file) => file.entries), ...entriesOf(layers)];
    const output = { plan, cluster, placements, entries, incompleteApps: manifests.incomplete };
    runChecks(checks, output, report);
    checkSystemNamespaces(output, report);
    checkObjectsStayHome(output, layers, report);
    checkPodLabels(output, report);
    checkCopiedServices(output, report);
    checkText(output, report);
    checkKustomizationSizes(output, layers, roots, report);
    return { ...output, contributions, layers, roots };
  });
  checkNodeLoad({ outputs, expansions }, report);
  checkExports(outputs, report);
  checkPools(outputs, report);
  checkStorageClasses(outputs, report);
  checkTenancy(plan, outputs, report);
  for (const expansion of expansions) expansion.inspect?.(outputs);
  return outputs;
}

export function toTree(outputs: readonly ClusterOutput[], onStage?: OnStage): Tree {
  const tree = new Map<string, string | Uint8Array>(codeownersFiles(outputs));
  for (const output of outputs) {
    const { cluster, contributions, layers, roots } = output;
    onStage?.('Writing YAML', cluster.name);
    const add = (path: string, content: string | Uint8Array): unknown => tree.set(`${cluster.name}/${path}`, content);
    for (const file of roots) add(`flux/${file.name}`, contentOf(file));
    for (const [path, content] of layers.flatMap(layerContents)) add(path, content);
    for (const [name, text] of contributions.flatMap((each) => Object.entries(each.bootstrapFiles))) {
      add(`bootstrap/${name}`, text);
    }
    for (const [path, text] of output.placements.flatMap((each) => referenceFiles(each, output.plan))) {
      add(`reference/${path}`, text);
    }
    add('bootstrap/README.md', bootstrapReadme(output, contributions));
  }
  return tree;
}
