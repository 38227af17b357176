import type { Check } from '../../diagnostics/rule.js';
import { quote, sentenceList } from '../../diagnostics/wording.js';
import { ROLES } from '../../model/owner.js';
import { enforcedLevel, isSystemNamespace } from '../../plan/namespaces.js';
import { settingAt } from '../../plan/overrides.js';
import type { Plan } from '../../plan/types.js';
import { asList } from '../../util/collections.js';
import { bindingsOf } from './objects.js';

const MEMBERS: readonly (readonly [group: RegExp, who: string])[] = [
  [/^system:authenticated(:|$)/, 'everyone who can sign in, and every pod with a token'],
  [/^system:unauthenticated$/, 'anyone who can reach the API server'],
  [/^system:serviceaccounts$/, 'every ServiceAccount of the cluster'],
  [/^system:serviceaccounts:/, 'every ServiceAccount of that namespace'],
  [/^system:nodes$/, 'every kubelet'],
  [/^system:bootstrappers(:|$)/, 'whoever holds a bootstrap token'],
];

export const groupTooWide: Check<Plan> = {
  code: 'group-too-wide',
  severity: 'error',
  waivable: true,
  why: 'Kubernetes fills the groups that start with `system:` by itself, so a role that is bound to one reaches people and pods that nobody chose.',
  example: {
    source: `owner({ name: 'payments', groups: { view: 'system:authenticated' } })`,
    fix: ['system:authenticated', 'oidc:payments'],
  },
  *check({ owners }) {
    for (const owner of owners) {
      for (const role of ROLES) {
        const groups = owner.props.groups?.[role];
        for (const [index, group] of asList(groups).entries()) {
          if (!group.startsWith('system:')) continue;
          const who = MEMBERS.find(([pattern]) => pattern.test(group))?.[1] ?? 'whoever Kubernetes puts in it';
          yield {
            at: owner,
            prop: ['groups', role, ...(Array.isArray(groups) ? [index] : [])],
            message: `The owner ${quote(owner.name)} gives ${role} to the group ${quote(group)}, which is ${who}.`,
            hint: 'Name a group of your identity provider, or waive this rule with the reason.',
          };
        }
      }
    }
  },
};

export const accessBeyondNamespace: Check<Plan> = {
  code: 'access-beyond-namespace',
  severity: 'warning',
  waivable: true,
  why: "Whoever may create pods in a `privileged` namespace is root on the nodes. In `kube-system` or `flux-system` they can also act as the controllers' ServiceAccounts, which rule the cluster.",
  example: {
    source: `const ops = owner({ name: 'ops', groups: { edit: 'oidc:ops' } })
namespace({ name: 'agents', clusters: [east], owner: ops, podSecurity: { enforce: 'privileged' } })`,
    fix: ['owner: ops', `owner: ops, access: 'view'`],
  },
  *check({ namespaces }) {
    for (const namespace of namespaces) {
      const { name, faulty } = namespace;
      const isSystems = isSystemNamespace(name);
      if (faulty.has('access') || faulty.has('overrides')) continue;
      if (!isSystems && enforcedLevel(namespace) !== 'privileged') continue;
      const writers = bindingsOf(namespace).flatMap(([role, groups]) => (role === 'view' ? [] : groups));
      if (writers.length === 0) continue;
      const effect = isSystems ? 'take over the cluster' : 'be root on the nodes, since it is privileged';
      yield {
        at: namespace,
        prop: isSystems ? ['name'] : settingAt(namespace, 'podSecurity', 'enforce'),
        message: `The members of ${sentenceList([...new Set(writers)].map(quote))} may create pods in ${quote(name)}, and so ${effect}.`,
        hint: "Give the namespace access: 'view', or waive this rule if they administer the cluster anyway.",
      };
    }
  },
};
