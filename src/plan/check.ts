import { runChecks, type Check, type Report, type Rule } from '../diagnostics/rule.js';
import { addressWithoutFlow, unclearAddress } from './addresses.js';
import { notInCluster, podSource } from './apps.js';
import { flowPorts, servicePortInFlow } from './flow-ports.js';
import { impossibleFlow, unreachableTarget } from './flows.js';
import { overrideConflict } from './instances.js';
import { unknownPort } from './references.js';
import { registryRules } from './registry.js';
import { duplicateApiEndpoint, oldKubernetes, severalMeshes, shareWithoutMesh } from './rules/clusters.js';
import { httpLimitIneffective } from './rules/http.js';
import { checkDependencies, checkNamesakes, dependencyCycle, systemNamespace } from './rules/namespaces.js';
import { cidrInsideCluster, rangeOverlap } from './rules/ranges.js';
import { hostNetworkPeer, selectorOverlap } from './rules/selectors.js';
import { unusedProp } from './rules/unused-props.js';
import { checkWorkloadProps, claimNotShareable, invalidWorkload } from './rules/workloads.js';
import type { Plan } from './types.js';
import { unsetProp } from './unset-props.js';

const checks: readonly Check<Plan>[] = [
  cidrInsideCluster,
  claimNotShareable,
  dependencyCycle,
  duplicateApiEndpoint,
  hostNetworkPeer,
  httpLimitIneffective,
  invalidWorkload,
  oldKubernetes,
  rangeOverlap,
  selectorOverlap,
  severalMeshes,
  shareWithoutMesh,
  systemNamespace,
  unsetProp,
  unusedProp,
];

export function checkPlan(plan: Plan, report: Report): void {
  runChecks(checks, plan, report);
  checkNamesakes(plan, report);
  checkDependencies(plan, report);
  checkWorkloadProps(plan, report);
}

export const planRules: readonly Rule[] = [
  ...checks,
  ...registryRules,
  addressWithoutFlow,
  flowPorts,
  impossibleFlow,
  notInCluster,
  overrideConflict,
  podSource,
  servicePortInFlow,
  unclearAddress,
  unknownPort,
  unreachableTarget,
];
