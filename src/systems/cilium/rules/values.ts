import type { Report } from '../../../diagnostics/rule.js';
import { quote } from '../../../diagnostics/wording.js';
import { plaintextSecret } from '../../../emit/rules/secrets.js';
import { clashes } from '../../../model/merge.js';
import { formatPath } from '../../../model/read.js';
import { asList } from '../../../util/collections.js';
import { isPlainRecord, valueAt } from '../../../util/records.js';
import type { Installation } from '../installation.js';
import { settingsOf } from '../values.js';
import { exampleCluster, type CiliumCheck, type Input } from './input.js';

function withValues({ installations }: Input): Installation[] {
  return [...installations.values()].filter(({ install, props }) => install && props.values);
}

/** The agent's options that are set past the chart's own values. */
function rawOptions(values: unknown): [source: string, key: string | number, option: string][] {
  const [config, args] = [valueAt(values, 'extraConfig'), valueAt(values, 'extraArgs')];
  const flagOf = (arg: unknown): string => (typeof arg === 'string' ? arg.replace(/^--|=[^]*/g, '') : '');
  return [
    ...Object.keys(isPlainRecord(config) ? config : {}).map((key): [string, string, string] => [
      'extraConfig',
      key,
      key,
    ]),
    ...asList(args).map((arg, index): [string, number, string] => ['extraArgs', index, flagOf(arg)]),
  ];
}

/** Set in that way, these would overrule the fleet unseen. */
const AGENT_OPTIONS =
  /^(cluster-(name|id|pool-ipv[46]-cidr)|max-connected-clusters|routing-mode|tunnel-(protocol|port)|enable-(policy|wireguard|ipsec|ipv[46]|l7-proxy)|policy-audit-mode|kube-proxy-replacement|mtu)$/;

const ciliumValuesConflict: CiliumCheck = {
  code: 'cilium-values-conflict',
  severity: 'error',
  why: "The policies, the peers' releases and the checks all rest on what the fleet says. A value that says otherwise would make them wrong.",
  example: {
    source: exampleCluster('north', 3, `version: '1.19.6', values: { tunnelProtocol: 'geneve' }`),
    fix: [`values: { tunnelProtocol: 'geneve' }`, `routing: 'geneve'`],
  },
  *check(input) {
    for (const installation of withValues(input)) {
      const { props, faulty } = installation;
      const given = props.values;
      const reported = new Set<string>();
      for (const { values, hint } of faulty.size > 0 ? [] : settingsOf(installation, input, input.plan)) {
        for (const path of clashes(values, given)) {
          const prop = ['values', ...path];
          const [ours, theirs] = [valueAt(values, ...path), valueAt(given, ...path)];
          // The chart takes true and 'true', or 6443 and '6443', alike.
          const isSame = typeof theirs === 'string' && theirs === JSON.stringify(ours);
          if (isSame || reported.has(formatPath(prop))) continue;
          reported.add(formatPath(prop));
          const message = `${formatPath(prop)} is ${quote(theirs)}, but the fleet makes it ${quote(ours)}.`;
          yield { at: installation, prop, message, hint };
        }
      }
      for (const [source, key, option] of rawOptions(given).filter(([, , name]) => AGENT_OPTIONS.test(name))) {
        const message = `values.${source} sets ${quote(option)}, which would overrule what the fleet says.`;
        const hint = "Use the prop of cilium(), or the chart's own value for it.";
        yield { at: installation, prop: ['values', source, key], message, hint };
      }
    }
  },
};

const ENFORCEMENT: readonly [key: string, isOdd: (value: unknown) => boolean, effect: string][] = [
  [
    'policyAuditMode',
    (value) => value === true || value === 'true',
    'logs what its policies deny, and lets it through',
  ],
  ['policyEnforcementMode', (value) => value === 'never', 'ignores every policy'],
  ['policyEnforcementMode', (value) => value === 'always', 'also isolates the pods that the fleet leaves open'],
  ['labels', Boolean, 'matches only those pod labels, so a selector with any other matches nothing'],
];

const alteredEnforcement: CiliumCheck = {
  code: 'altered-enforcement',
  severity: 'warning',
  waivable: true,
  why: 'With these Helm values the cluster does not do what its policies say. That is useful while rolling policy out, and easy to forget: waive it with `expires`.',
  example: {
    source: exampleCluster('north', 3, `version: '1.19.6', values: { policyAuditMode: true }`),
    fix: ['true', 'false'],
  },
  check: (input) =>
    withValues(input).flatMap((installation) =>
      ENFORCEMENT.filter(([key, isOdd]) => isOdd(installation.props.values?.[key])).map(([key, , effect]) => ({
        at: installation,
        prop: ['values', key],
        other: installation.cluster,
        message: `With values.${key}, ${quote(installation.cluster.name)} ${effect}.`,
        hint: 'Remove the value, or waive this with the reason.',
      })),
    ),
};

/** The chart takes each private key as a `key` somewhere below a `tls`. */
function* privateKeys(value: unknown, path: readonly string[]): Generator<readonly string[]> {
  if (typeof value === 'string' && value !== '' && path.at(-1) === 'key') {
    if (path.includes('tls') && !path.includes('caBundle')) yield path;
  } else if (typeof value === 'object' && value !== null) {
    for (const [key, child] of Object.entries(value)) yield* privateKeys(child, [...path, key]);
  }
}

export function checkPrivateKeys(input: Input, report: Report): void {
  for (const installation of withValues(input)) {
    for (const path of privateKeys(installation.props.values, ['values'])) {
      const message = `${formatPath(path)} of cilium() is a private key.`;
      const hint = 'Remove it, and create the Secret in the cluster, as bootstrap/README.md shows for the CA.';
      report(plaintextSecret, { at: installation, prop: path, message, hint });
    }
  }
}

export const valuesChecks: readonly CiliumCheck[] = [ciliumValuesConflict, alteredEnforcement];
