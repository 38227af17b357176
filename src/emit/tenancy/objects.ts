import type { Construct } from 'constructs';
import type { Labels } from '../../model/common.js';
import type { Quantities } from '../../model/container.js';
import { ROLES, type Role } from '../../model/owner.js';
import type { Namespace } from '../../plan/types.js';
import { OWNER_LABEL } from '../../tree/facts.js';
import { asList, sortedUnique } from '../../util/collections.js';
import { mapValues } from '../../util/records.js';
import { addCoreObject } from '../core-object.js';
import { ceilingsOf } from './ceilings.js';

const RBAC = 'rbac.authorization.k8s.io';

export function kustomizationLabels({ owner }: Namespace): Labels | undefined {
  return owner && { [OWNER_LABEL]: owner.name };
}

/** Never for pods or selectors: a new owner would then restart every pod, or change an immutable field. */
export function ownershipLabels(namespace: Namespace): Labels {
  const { domain, environment } = namespace;
  return {
    ...kustomizationLabels(namespace),
    ...(domain && { 'sitewright.dev/domain': domain.name }),
    ...(environment && { 'sitewright.dev/environment': environment.name }),
  };
}

/** The roles that have groups once `access` has lowered them, strongest first. */
export function bindingsOf({ owner, props: { access = 'admin' } }: Namespace): [role: Role, groups: string[]][] {
  if (access === 'none') return [];
  const strongest = ROLES.indexOf(access);
  return ROLES.slice(strongest).flatMap((role): [Role, string[]][] => {
    const given = role === access ? ROLES.slice(0, strongest + 1) : [role];
    const groups = sortedUnique(given.flatMap((each) => asList(owner?.props.groups?.[each])));
    return groups.length > 0 ? [[role, groups]] : [];
  });
}

function writeQuota(scope: Construct, { name, props }: Namespace): void {
  const ceilings = ceilingsOf(props.quota);
  if (ceilings.length === 0) return;
  addCoreObject(scope, 'ResourceQuota', {
    metadata: { name: 'sitewright-quota', namespace: name },
    spec: { hard: Object.fromEntries(ceilings.map(({ key, written }) => [key, String(written)])) },
  });
}

function quantities(amounts: Quantities = {}): Record<string, string> | undefined {
  return Object.keys(amounts).length > 0 ? mapValues(amounts, String) : undefined;
}

function writeLimitRange(scope: Construct, { name, props }: Namespace): void {
  const { defaultRequests, defaultLimits, min, max } = props.limitRange ?? {};
  const bounds = {
    defaultRequest: quantities(defaultRequests),
    default: quantities(defaultLimits),
    min: quantities(min),
    max: quantities(max),
  };
  if (!Object.values(bounds).some(Boolean)) return;
  addCoreObject(scope, 'LimitRange', {
    metadata: { name: 'sitewright-limits', namespace: name },
    spec: { limits: [{ type: 'Container', ...bounds }] },
  });
}

/** The namespace's ResourceQuota, LimitRange and RoleBindings, as far as it has any. */
export function writeTenancy(scope: Construct, namespace: Namespace): void {
  writeQuota(scope, namespace);
  writeLimitRange(scope, namespace);
  for (const [role, groups] of bindingsOf(namespace)) {
    // A roleRef is immutable, so another role must be another object.
    addCoreObject(scope, 'RoleBinding', {
      metadata: { name: `sitewright-owner-${role}`, namespace: namespace.name },
      roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: role },
      subjects: groups.map((name) => ({ apiGroup: RBAC, kind: 'Group', name })),
    });
  }
}
