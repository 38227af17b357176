import { describe, expect, test } from '@jest/globals';
import type { Damage } from '../../src/compile.js';
import type { Json } from '../support/compile.js';
import { CLUSTER_LABEL, NAME_LABEL, NAMESPACE_LABEL } from '../support/policies.js';
import { compiled, editing, findings, labelsOf, MESHES, NETWORKS, onPolicy, OUR_BUG, peersOf } from './support.js';
import { portsOf, ruleWith, shopFleet, withoutFiles, type Network } from './support.js';

const EVERY_WAIVER = { 'blocked-flow': 'Known', 'undeclared-access': 'Known', 'unreadable-policy': 'Known' };

const [WEB, DB, PAY, PROBE] = ['east/shop/app-web', 'east/shop/app-db', 'east/shop/app-pay', 'east/ops/app-probe'];

/** What verification finds. The fleet waives all that it can, everywhere, and that must make no difference. */
function caught(network: Network, damage: Damage): string[] {
  const { diagnostics, output } = compiled(shopFleet(network, { waive: EVERY_WAIVER }), damage);
  expect(output).toBeUndefined();
  for (const { severity, hint, position } of diagnostics)
    expect([severity, hint, position?.file]).toEqual(['error', OUR_BUG, expect.stringMatching(/support\.ts$/)]);
  return diagnostics.map(({ code, message }) => `${code}: ${message}`).sort();
}

function blocked(traffic: string, cluster = 'east'): string {
  return `blocked-flow: In "${cluster}", the manifests do not let ${traffic}, which a flow declares.`;
}

function drop(rules: Json[], text: string): void {
  rules.splice(rules.indexOf(ruleWith(rules, text)), 1);
}

function open(namespace: string, pod: string, direction: string): string {
  return `wrong-isolation: In "east", pods of "${namespace}", such as ${pod}, are open to all ${direction}, and should deny it.`;
}

describe.each(NETWORKS)('with %s policies', (network) => {
  const isPlain = network === 'plain';
  const kind = isPlain ? 'NetworkPolicy' : 'CiliumNetworkPolicy';
  const undeclared = (rule: string, policy: string, traffic: string) =>
    `undeclared-access: In "east", spec.${rule} of the ${kind} ${policy.replace('east/', '')} lets ${traffic}, which no flow declares.`;
  const after = (id: string, change: (spec: Json) => unknown) => caught(network, onPolicy(id, change));

  test('the fleet passes as it is written, and when its text is only reformatted', () => {
    expect(findings(shopFleet(network))).toEqual([]);
    const reversed = onPolicy(WEB, ({ egress }) => egress.reverse());
    expect(findings(shopFleet(network), reversed)).toEqual([]);
  });

  test('a missing egress half is caught', () => {
    expect(after(WEB, ({ egress }) => drop(egress, '5432'))).toEqual([blocked('shop/web send TCP/5432 to shop/db')]);
  });

  test('a missing ingress half is caught', () => {
    expect(after(DB, (spec) => delete spec.ingress)).toEqual([blocked('shop/db accept TCP/5432 from shop/web')]);
  });

  test('the Service port in place of the pod port is caught twice', () => {
    expect(after(WEB, ({ ingress }) => (portsOf(ingress[0])[0].port = isPlain ? 80 : '80'))).toEqual([
      blocked('shop/web accept TCP/8080 from ops/probe'),
      undeclared('ingress[0]', WEB, 'shop/web accept TCP/80 from ops/probe'),
    ]);
  });

  test('a peer widened to its namespace is caught, although no other workload runs there', () => {
    expect(after(WEB, ({ ingress }) => delete labelsOf(ingress[0])[NAME_LABEL])).toEqual([
      undeclared('ingress[0]', WEB, 'shop/web accept TCP/8080 from ops/*'),
    ]);
  });

  test('a peer widened to all namespaces is caught', () => {
    const found = after(WEB, ({ ingress }) => {
      const [peer] = peersOf(ingress[0]);
      if (isPlain) return (peer.namespaceSelector = {});
      peer.matchExpressions = [{ key: NAMESPACE_LABEL, operator: 'Exists' }];
      return delete peer.matchLabels[NAMESPACE_LABEL];
    });
    expect(found).toEqual([undeclared('ingress[0]', WEB, `shop/web accept TCP/8080 from */*[${NAME_LABEL}=probe]`)]);
  });

  test('a peer that loses one of two labels is caught, although no known pod has only the other', () => {
    expect(after(PROBE, ({ ingress }) => delete labelsOf(ingress[0]).role)).toEqual([
      undeclared('ingress[0]', PROBE, 'ops/probe accept TCP/9000 from shop/*[app=db]'),
    ]);
  });

  test('so is a policy whose own selector loses one', () => {
    expect(after(DB, (spec) => delete (spec.podSelector ?? spec.endpointSelector).matchLabels.role)).toEqual([
      undeclared('egress[0]', DB, 'shop/*[app=db] send TCP/9000 to ops/probe'),
      undeclared('ingress[0]', DB, 'shop/*[app=db] accept TCP/5432 from shop/web'),
    ]);
  });

  test('a wider range of ports is caught', () => {
    expect(after(DB, ({ ingress }) => (portsOf(ingress[0])[0].endPort = 5440))).toEqual([
      undeclared('ingress[0]', DB, 'shop/db accept TCP/5433-5440 from shop/web'),
    ]);
  });

  test('a rule that loses its ports is caught', () => {
    expect(after(DB, ({ ingress }) => delete ingress[0][isPlain ? 'ports' : 'toPorts'])).toEqual([
      undeclared('ingress[0]', DB, 'shop/db accept all ports but TCP/5432 from shop/web'),
    ]);
  });

  test('a wider CIDR is caught', () => {
    const found = after(WEB, ({ egress }) => {
      const [peer] = peersOf(ruleWith(egress, '203.0.113.0'));
      (peer.ipBlock ?? peer).cidr = '203.0.112.0/23';
    });
    expect(found).toEqual([undeclared('egress[0]', WEB, 'shop/web send TCP/443 to cidr:203.0.112.0/24')]);
  });

  test('ingress from every pod of a namespace is caught, although each of them denies egress', () => {
    const everyPod = isPlain
      ? { from: [{ podSelector: {} }] }
      : { fromEndpoints: [{ matchLabels: { [CLUSTER_LABEL]: 'east' } }] };
    expect(after(DB, ({ ingress }) => ingress.push(everyPod))).toEqual([
      expect.stringMatching(/^undeclared-access: In "east", spec\.ingress\[1\] .* lets shop\/db accept all ports /),
    ]);
  });

  test('so is ingress from anyone', () => {
    expect(after(DB, ({ ingress }) => ingress.push(isPlain ? {} : { fromEntities: ['all'] }))).toEqual([
      expect.stringMatching(/^undeclared-access: .* lets shop\/db accept all ports from \S+ and \d+ other peers,/),
    ]);
  });

  test('a missing default-deny is caught, though each workload has a policy that isolates it', () => {
    expect(after('east/ops/default-deny', () => null)).toEqual([open('ops', 'ops/*', 'ingress')]);
  });

  test('an open direction is reported once for each namespace, however many pods it has', () => {
    const noPolicy = editing(
      (path) => path.startsWith('east/namespaces/'),
      (object) => (object.kind === kind ? null : undefined),
    );
    expect(caught(network, noPolicy)).toEqual([
      open('ops', 'ops/probe', 'egress'),
      open('ops', 'ops/probe', 'ingress'),
      open('shop', 'shop/db', 'egress'),
      open('shop', 'shop/db', 'ingress'),
    ]);
  });

  test('isolation of an open namespace is caught', () => {
    const moved = editing(
      (path) => path === 'east/namespaces/ops/namespace.yaml',
      ({ metadata }) => metadata.name === 'allow-dns' && (metadata.namespace = 'lobby'),
    );
    expect(caught(network, moved)).toContain(
      'wrong-isolation: In "east", pods of "lobby", such as lobby/*, deny egress, and should be open to it.',
    );
  });

  test('missing DNS is caught, once for the namespace', () => {
    expect(after('west/shop/allow-dns', () => null)).toEqual([
      'blocked-flow: In "west", the manifests do not let shop/db send TCP/53, UDP/53 to kube-system/*[k8s-app=kube-dns], which DNS needs.',
    ]);
  });

  test('a file that its kustomization does not list is caught', () => {
    const unlisted = editing(
      (path) => path === 'east/namespaces/shop/kustomization.yaml',
      ({ resources }) => drop(resources, 'db.policy'),
    );
    expect(caught(network, unlisted)).toEqual([
      blocked('shop/db accept TCP/5432 from shop/web'),
      blocked('shop/db send TCP/9000 to ops/probe'),
      'unreadable-policy: dist/east/namespaces/shop/db.policy.yaml is left out, because no kustomization lists it.',
    ]);
  });

  test('a layer without its Flux Kustomization is caught', () => {
    expect(caught(network, withoutFiles(/^east\/flux\/ns-ops/))).toContain(
      'unreadable-policy: dist/east/namespaces/ops is left out, because no Flux Kustomization points to it.',
    );
  });

  test('a cluster that lost all of its files is caught', () => {
    const { facts } = compiled(shopFleet(network)).output!;
    const gone: Damage = (written) => ({
      ...withoutFiles(/^west\//)(written),
      facts: facts.replace(/^west .*\n/gm, ''),
    });
    expect(caught(network, gone)).toContainEqual(expect.stringMatching(/^wrong-isolation: In "west", .*"shop"/));
  });

  test('a workload without the labels that its policies select is caught', () => {
    const relabelled = editing(
      (path) => path === 'east/namespaces/shop/web.app.yaml',
      ({ spec }) => spec?.template && (spec.template.metadata.labels[NAME_LABEL] = 'other'),
    );
    expect(caught(network, relabelled)).toEqual([
      'blocked-flow: In "east", the manifests hold no pod with the labels of "shop/web", so its flows apply to nothing.',
    ]);
  });

  test('a policy that the cluster would refuse is caught', () => {
    const mixed = ({ egress }: Json) => (egress[0].toEntities = ['world']);
    const found = after(DB, isPlain ? ({ egress }) => (portsOf(egress[0])[0].port = 70000) : mixed);
    expect(found).toEqual([
      blocked('shop/db accept TCP/5432 from shop/web'),
      blocked('shop/db send TCP/9000 to ops/probe'),
      expect.stringMatching(`^unreadable-policy: In "east", the ${kind} shop/app-db .*refuse`),
    ]);
  });
});

describe.each(MESHES)('in a mesh of Cilium %s', (network) => {
  const isLocalByDefault = network === '1.19.6';
  const after = (id: string, change: (spec: Json) => unknown) => caught(network, onPolicy(id, change));
  const undeclared = (policy: string, traffic: string) =>
    `undeclared-access: In "east", spec.ingress[0] of the CiliumNetworkPolicy shop/${policy} lets ${traffic}, which no flow declares.`;
  const unlabelled = ({ ingress }: Json) => delete labelsOf(ingress[0])[CLUSTER_LABEL];

  test('a remote peer without its cluster label lets the local namesake in, and from 1.19 is blocked', () => {
    expect(after(PAY, unlabelled)).toEqual([
      ...(isLocalByDefault ? [blocked('shop/pay accept TCP/7000 (GET *) from west/shop/web')] : []),
      undeclared('app-pay', 'shop/pay accept TCP/7000 (GET *) from shop/web'),
    ]);
  });

  test('a local peer without it is wider only under the old default, even where no namesake runs yet', () => {
    const found = [DB, WEB].flatMap((id) => findings(shopFleet(network), onPolicy(id, unlabelled)));
    const wider = [
      undeclared('app-db', 'shop/db accept TCP/5432 from west/shop/web'),
      undeclared('app-web', `shop/web accept TCP/8080 from west/ops/*[${NAME_LABEL}=probe]`),
    ];
    expect(found).toEqual(isLocalByDefault ? [] : wider);
  });

  test('a lifted HTTP limit is caught', () => {
    expect(after(PAY, ({ ingress }) => delete ingress[0].toPorts[0].rules)).toEqual([
      undeclared('app-pay', 'shop/pay accept TCP/7000 (all other requests) from west/shop/web'),
    ]);
  });

  test('an HTTP limit on another method is caught twice', () => {
    expect(after(PAY, ({ ingress }) => (ingress[0].toPorts[0].rules.http[0].method = 'PUT'))).toEqual([
      blocked('shop/pay accept TCP/7000 (GET *) from west/shop/web'),
      undeclared('app-pay', 'shop/pay accept TCP/7000 (PUT *) from west/shop/web'),
    ]);
  });

  test('a call by host name without the watch on DNS is caught', () => {
    expect(after('east/shop/allow-dns', ({ egress }) => delete egress[0].toPorts[0].rules)).toEqual([
      blocked('shop/pay send TCP/443 to fqdn:api.bank.example'),
    ]);
  });

  test('default-deny with empty lists, which the agent drops, is caught', () => {
    expect(after('east/ops/default-deny', (spec) => Object.assign(spec, { ingress: [], egress: [] }))).toEqual([
      expect.stringMatching(/^unreadable-policy: In "east", the CiliumNetworkPolicy ops\/default-deny /),
      open('ops', 'ops/*', 'ingress'),
    ]);
  });

  test('audit mode that the source did not ask for is caught', () => {
    const audited = editing(
      (path) => path === 'east/platform/cilium/cilium.yaml',
      ({ spec }) => spec.values && (spec.values.policyAuditMode = true),
    );
    expect(caught(network, audited)).toEqual([expect.stringMatching(/^unreadable-policy: .* turns enforcement off/)]);
  });

  test('a broken list of peers is caught at both ends', () => {
    const misnamed = editing(
      (path) => path === 'east/platform/cilium/cilium.yaml',
      ({ spec }) => spec.values && (spec.values.clustermesh.config.clusters[0].name = 'north'),
    );
    expect(caught(network, misnamed)).toEqual([
      blocked('shop/pay accept TCP/7000 (GET *) from west/shop/web'),
      blocked('shop/web send TCP/7000 (GET *) to east/shop/pay', 'west'),
    ]);
  });
});
