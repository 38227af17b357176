import type { NamespaceOverride, NamespaceProps, NamespaceSettings, PodSecurityProps } from '../namespace.js';
import { choice, limit, listOf, options, type Shape } from './builders.js';
import { environments } from './domain.js';
import { dependsOn } from './fleet.js';
import { tenancyShape } from './owner.js';
import * as is from './values.js';

/** Flux puts the Kustomization's name, ns-<name>, in a label of at most 63 characters. */
export const LONGEST_NAMESPACE = 60;

const level = choice('privileged', 'baseline', 'restricted').optional();
const version = is.matching('"latest" or a minor version', /^(latest|v1\.(0|[1-9]\d*))$/, "'v1.34'").optional();

const settingsShape: Shape<NamespaceSettings> = {
  ...tenancyShape,
  podSecurity: options<PodSecurityProps>({
    enforce: level,
    enforceVersion: version,
    warn: level,
    warnVersion: version,
    audit: level,
    auditVersion: version,
  }).optional(),
  defaultDeny: is.defaultDeny.optional(),
  labels: is
    .without(
      is.labels,
      /^(pod-security\.kubernetes\.io\/|kubernetes\.io\/metadata\.name$|sitewright\.dev\/(owner|domain|environment)$)/,
      'Remove it. These labels come from podSecurity, owner and domain, and Kubernetes sets the name.',
    )
    .optional(),
  annotations: is
    .without(is.annotations, /^kustomize\.toolkit\.fluxcd\.io\/prune$/, 'Remove it: a Namespace is never pruned.')
    .optional(),
};

export const namespaceShape: Shape<NamespaceProps> = {
  name: is.dnsLabel(LONGEST_NAMESPACE),
  clusters: listOf(is.handleOrName('cluster'), 1).optional(),
  domain: is.handleOrName('domain').optional(),
  environments: limit(environments, "To have it in all of its domain's, leave the prop out."),
  ...settingsShape,
  create: is.flag.optional(),
  overrides: listOf(
    options<NamespaceOverride>({ ...settingsShape, environments, reason: is.reason.optional() }),
  ).optional(),
  dependsOn,
  constructs: is.callback.optional(),
  waive: is.waive,
};
