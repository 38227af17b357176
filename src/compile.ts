import { undeclaredDifference } from './analysis/drift/rules.js';
import { rules, systems } from './catalogue.js';
import { hasErrors, inSourceOrder, type Diagnostic } from './diagnostics/diagnostic.js';
import { runChecks, type Report, type Severity } from './diagnostics/rule.js';
import { Findings } from './diagnostics/waivers.js';
import { emit, toTree, type ClusterOutput, type OnStage } from './emit/emit.js';
import { factsOf, fleetFactsOf } from './emit/facts.js';
import { differenceFactsOf } from './emit/facts/differences.js';
import type { Expansion } from './emit/system.js';
import type { Fleet } from './model/fleet.js';
import { Source } from './model/source.js';
import { checkPlan } from './plan/check.js';
import { platformOf } from './plan/platform.js';
import { withoutRepeats } from './plan/repeats.js';
import { resolvePlan } from './plan/resolve.js';
import { expired, expiredBy } from './plan/rules/expiry.js';
import { resolveTopology } from './plan/topology.js';
import type { Plan } from './plan/types.js';
import { formatFacts } from './tree/facts.js';
import type { Publication } from './tree/tree.js';
import { versionChecks } from './upgrade/rules.js';
import { verify, type Verification } from './verify/verify.js';

export interface CompileOptions {
  /** As `YYYY-MM-DD`. It decides what has expired, and never changes the output. */
  readonly today: string;
  readonly expiry: Severity;
  /** Told of each stage as it begins. */
  readonly onStage?: OnStage;
  /** Gets the tree before it is verified, for work that can go on meanwhile. */
  readonly onWritten?: (written: Publication) => void;
}

export interface Totals {
  readonly clusters: number;
  readonly apps: number;
  readonly environments: number;
  readonly objects: number;
}

/** What the compiler decided, for the commands that plan ahead. */
export interface Design {
  readonly plan: Plan;
  readonly outputs: readonly ClusterOutput[];
  readonly expansions: readonly Expansion[];
}

export interface Output extends Publication, Verification {
  readonly totals: Totals;
  /** For what is checked against the disk, and reported in the source. */
  readonly fleet: Plan['fleet'];
}

export interface Compiled {
  readonly diagnostics: readonly Diagnostic[];
  /** Undefined when there are errors. */
  readonly output: Output | undefined;
  /** There with errors too, but then without the mistaken parts. Absent only if the source did not load. */
  readonly design?: Design;
}

function totalsOf(plan: Plan, outputs: readonly ClusterOutput[]): Totals {
  return {
    clusters: plan.clusters.length,
    apps: new Set(plan.apps.map(({ handle }) => handle)).size,
    environments: new Set(plan.namespaces.flatMap(({ environment }) => environment ?? [])).size,
    objects: outputs.reduce((sum, { entries }) => sum + entries.length, 0),
  };
}

function publicationOf(plan: Plan, outputs: readonly ClusterOutput[], report: Report, onStage?: OnStage): Publication {
  onStage?.('Comparing clusters');
  const { facts, waived } = differenceFactsOf(outputs);
  // Only `drift` shows these findings. Their waivers swallow them here, and so count as used.
  for (const at of waived)
    report(undeclaredDifference, { at, message: 'Its objects differ.', hint: 'Make them alike.' });
  return {
    tree: toTree(outputs, onStage),
    facts: formatFacts([...fleetFactsOf(plan), ...outputs.flatMap(factsOf), ...facts]),
  };
}

/** For tests of verification, which must be able to fail: changes the text between writing and reading it. */
export type Damage = (written: Publication) => Publication;

/**
 * Every stage runs whatever the earlier ones found, so that one run reports all mistakes. Only verification needs a
 * whole tree, and so no error before it. Nothing is written.
 */
export function compile(root: Fleet, options: CompileOptions, damage?: Damage): Compiled {
  const { today, expiry, onStage, onWritten } = options;
  const findings = new Findings();
  const { report } = findings;

  onStage?.('Resolving');
  const source = new Source(root, report);
  const places = resolveTopology(source, report);
  const expansions = systems.map((system) => system.expand(source, places, report));
  const meshes = expansions.flatMap((expansion) => expansion.meshes);
  const edges = new Map(expansions.flatMap((expansion) => [...(expansion.edges ?? [])]));
  const parts = expansions.flatMap((expansion) => expansion.platforms ?? []);
  const platforms = new Map(places.clusters.map((cluster) => [cluster, platformOf(cluster, parts)]));
  const plan = resolvePlan(source, places, { meshes, edges, platforms }, report);
  onStage?.('Checking');
  checkPlan(plan, report);
  runChecks(versionChecks, plan, report);
  for (const expansion of expansions) expansion.check(plan);
  const outputs = emit(plan, expansions, report, onStage);
  const written = hasErrors(findings.diagnostics) ? undefined : publicationOf(plan, outputs, report, onStage);
  if (written) onWritten?.(written);
  if (written) onStage?.('Verifying');
  const verification = written && verify(damage?.(written) ?? written, plan, outputs, report);
  findings.checkWaivers(source.declarations(), rules);
  for (const finding of expiredBy(today, source.declarations())) report({ ...expired, severity: expiry }, finding);

  const diagnostics = inSourceOrder(withoutRepeats(findings.diagnostics, plan.namespaces));
  const design = { plan, outputs, expansions };
  if (!written || !verification || hasErrors(diagnostics)) return { diagnostics, output: undefined, design };
  const output = { ...written, ...verification, totals: totalsOf(plan, outputs), fleet: plan.fleet };
  return { diagnostics, output, design };
}
