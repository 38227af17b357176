import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { dump } from 'js-yaml';
import { allow, app, cilium, cluster, fleet, namespace, type Fleet } from 'sitewright';
import type { Json } from '../support/compile.js';
import { image } from '../support/fleet.js';
import { NAME_LABEL } from '../support/policies.js';
import { compiled, findings, onPolicy, OUR_BUG, portsOf, readBack } from './support.js';

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'sitewright-verify-')));
afterAll(() => fs.rmSync(scratch, { recursive: true, force: true }));

function saved(text: string): string {
  const path = join(fs.mkdtempSync(join(scratch, 'case-')), 'policy.yaml');
  fs.writeFileSync(path, text);
  return path;
}

const HOSTS = ['manifests', 'app', 'namespace', 'cluster'] as const;
type Host = (typeof HOSTS)[number];

/** `shop/web` calls `shop/db` on two ports, in two clusters. `props` go on the declaration that `host` names. */
function fleetWith(host: Host, props: object, { isOpen = false, onFlow = {}, include = [] as object[] } = {}): Fleet {
  const on = (...hosts: Host[]) => (hosts.includes(host) ? props : {});
  const cni = cilium({ version: '1.19.6', kubeProxyReplacement: false });
  const clusters = ['east', 'west'].map((name, at) =>
    cluster({ name, kubernetes: '1.34.3', podCidr: `10.${at}.0.0/16`, cni, ...on('cluster') }),
  );
  const shop = namespace({ name: 'shop', clusters, defaultDeny: !isOpen, ...on('namespace') });
  const [web, db] = ['web', 'db'].map((name) => app({ name, namespace: shop, image }));
  const extras = app({ name: 'extras', namespace: shop, selector: { app: 'extras' }, ...on('manifests', 'app') });
  return fleet({
    name: 'test',
    include: [include, web, db, extras, allow({ from: web, to: db, ports: [5432, 6432], ...onFlow })],
  });
}

function bringing(host: Host, ...objects: Json[]): object {
  if (host === 'manifests') return { manifests: saved(objects.map((each) => dump(each)).join('---\n')) };
  return { constructs: (scope: Construct) => objects.forEach((each, at) => new ApiObject(scope, `own${at}`, each)) };
}

const pods = (name: string) => ({ matchLabels: { [NAME_LABEL]: name } });
const tcp = (port: number) => [{ ports: [{ port: `${port}`, protocol: 'TCP' }] }];
const metadata = { name: 'own', namespace: 'shop' };
const plain = (spec: Json) => ({ apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', metadata, spec });
const cnp = (spec: Json) => ({ apiVersion: 'cilium.io/v2', kind: 'CiliumNetworkPolicy', metadata, spec });
const admitting = (port: number) =>
  plain({ podSelector: pods('db'), ingress: [{ from: [{ podSelector: pods('web') }], ports: [{ port }] }] });
const denying = (port: number) =>
  cnp({ endpointSelector: pods('db'), ingressDeny: [{ fromEntities: ['cluster'], toPorts: tcp(port) }] });

const CASES: { what: string; object: Json; isOpen?: true; code: string; says: string; hint: string }[] = [
  {
    what: 'an allowance that no flow declares',
    object: admitting(22),
    code: 'undeclared-access',
    says: 'spec.ingress[0] of the NetworkPolicy shop/own lets shop/db accept TCP/22 from shop/web, which no flow declares.',
    hint: 'Declare the flow',
  },
  {
    what: 'a denial of a declared flow',
    object: denying(5432),
    code: 'blocked-flow',
    says: 'the CiliumNetworkPolicy shop/own does not let shop/db accept TCP/5432 from shop/web, which a flow declares.',
    hint: 'A deny rule',
  },
  {
    what: 'a denial of DNS',
    object: cnp({ endpointSelector: {}, egressDeny: [{ toEntities: ['cluster'], toPorts: tcp(53) }] }),
    code: 'blocked-flow',
    says: 'the CiliumNetworkPolicy shop/own does not let shop/db send TCP/53 to kube-system/*[k8s-app=kube-dns], which DNS needs.',
    hint: 'A deny rule',
  },
  {
    what: 'isolation that blocks a declared flow',
    object: plain({ podSelector: pods('db') }),
    isOpen: true,
    code: 'blocked-flow',
    says: 'the NetworkPolicy shop/own does not let shop/db accept TCP/5432, TCP/6432 from shop/web, which a flow declares.',
    hint: 'isolates pods',
  },
  {
    what: 'isolation that blocks DNS',
    object: plain({ podSelector: pods('db'), policyTypes: ['Egress'] }),
    isOpen: true,
    code: 'blocked-flow',
    says: 'the NetworkPolicy shop/own does not let shop/db send TCP/53, UDP/53 to kube-system/*[k8s-app=kube-dns], which DNS needs.',
    hint: 'isolates pods',
  },
  {
    what: 'a kind of policy that is not read',
    object: { apiVersion: 'security.istio.io/v1', kind: 'AuthorizationPolicy', metadata, spec: { action: 'DENY' } },
    code: 'unreadable-policy',
    says: 'the AuthorizationPolicy shop/own ',
    hint: 'To keep it unverified',
  },
];

describe.each(HOSTS)('from %s', (host) => {
  test.each(CASES)('$what is one error, which a waiver there covers', ({ object, isOpen, code, says, hint }) => {
    const props = bringing(host, object);
    const { diagnostics } = compiled(fleetWith(host, props, { isOpen }));
    const message = expect.stringContaining(`In "east" and "west", ${says}`);
    expect(diagnostics).toMatchObject([{ code, message, hint: expect.stringContaining(hint) }]);
    const [found] = diagnostics;
    expect(found.hint).toContain(`add waive: { '${code}': 'why' } to the `);
    if (host === 'manifests') expect(found.position?.file).toMatch(/policy\.yaml$/);
    else expect([found.position?.file, found.prop]).toEqual([expect.stringMatching(/\.test\.ts$/), ['constructs']]);

    // An unused waiver would draw a warning.
    const waived = compiled(fleetWith(host, { ...props, waive: { [code]: 'Known' } }, { isOpen }));
    expect(waived.diagnostics).toEqual([]);
    expect(waived.output?.verified).toContain('(1 finding waived');
  });

  test('a policy that repeats a declared flow, or denies what none declares, passes and needs no waiver', () => {
    expect(findings(fleetWith(host, bringing(host, denying(22))))).toEqual([]);
    const props = { ...bringing(host, admitting(5432)), waive: { 'undeclared-access': 'Known' } };
    const { diagnostics, output } = compiled(fleetWith(host, props));
    expect(diagnostics).toMatchObject([{ code: 'unused-waiver' }]);
    expect(output?.verified).not.toContain('waived');
  });
});

test.each(['', '\n  namespace: shop'])('a copied rule is shown at its own line, with %j in the metadata', (line) => {
  const text = `# Kept from the old repository
apiVersion: v1
kind: ConfigMap
metadata: { name: settings }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: own${line}
spec:
  podSelector: { matchLabels: { ${NAME_LABEL}: db } }
  ingress:
    - from: [{ podSelector: { matchLabels: { ${NAME_LABEL}: web } } }]
      ports: [{ port: 5432 }]
    - ports: [{ port: 22 }]
`;
  const file = saved(text);
  expect(compiled(fleetWith('manifests', { manifests: file })).diagnostics).toMatchObject([
    {
      message: expect.stringContaining('spec.ingress[1] of the NetworkPolicy shop/own'),
      hint: expect.stringContaining('to the app "shop/extras".'),
      position: { file, line: text.split('\n').length - 1, column: 7 },
    },
  ]);
});

test('a copied file that cannot be read back is the user’s to fix or waive', () => {
  const manifests = saved(
    'apiVersion: v1\nkind: Service\nmetadata: { name: own }\nspec:\n  selector: { a: "{{ .Values.a }}" }\n',
  );
  expect(compiled(fleetWith('manifests', { manifests })).diagnostics).toMatchObject([
    {
      code: 'unreadable-policy',
      message: expect.stringContaining('the file cannot be read back: This is a template'),
      position: { file: manifests, line: 5 },
    },
  ]);
  expect(findings(fleetWith('manifests', { manifests, waive: { 'unreadable-policy': 'Known' } }))).toEqual([]);
});

test('a cluster-wide policy is judged, and is one finding however many pods it selects', () => {
  const spec = { endpointSelector: {}, enableDefaultDeny: { ingress: false }, ingress: [{ fromEntities: ['world'] }] };
  const wide = { apiVersion: 'cilium.io/v2', kind: 'CiliumClusterwideNetworkPolicy', metadata: { name: 'own' }, spec };
  expect(findings(fleetWith('cluster', bringing('cluster', wide)))).toEqual([
    expect.stringMatching(/^undeclared-access: .*Policy own lets shop\/db accept all ports from entity:world,/),
  ]);
});

test('wrong isolation cannot be waived', () => {
  const { diagnostics } = compiled(fleetWith('namespace', { waive: { 'wrong-isolation': 'Known' } }));
  expect(diagnostics).toMatchObject([{ code: 'invalid-waiver' }]);
});

test('what a policy allows in an open direction is not judged', () => {
  const wide = plain({ podSelector: pods('db'), ingress: [{}] });
  expect(readBack(fleetWith('app', bringing('app', wide), { isOpen: true })).verified).toContain('open by declaration');
});

describe('a waiver', () => {
  const waive = { 'blocked-flow': 'Known', 'undeclared-access': 'Known' };
  const ours = { hint: OUR_BUG };

  test('for a blocked flow may stand on the flow', () => {
    const onFlow = { waive: { 'blocked-flow': 'Known' } };
    expect(findings(fleetWith('app', bringing('app', denying(5432)), { onFlow }))).toEqual([]);
  });

  test('on another declaration covers nothing', () => {
    const root = fleetWith('app', bringing('app', admitting(22)), { onFlow: { waive } });
    expect(compiled(root).diagnostics).toMatchObject([{ code: 'undeclared-access' }]);
  });

  test('for the denial of one port does not hide that the compiler lost the other', () => {
    const root = fleetWith('app', { ...bringing('app', denying(5432)), waive }, { onFlow: { waive } });
    const lost = onPolicy('east/shop/app-db', ({ ingress }) => portsOf(ingress[0]).pop());
    expect(compiled(root, lost).diagnostics).toMatchObject([
      { ...ours, message: expect.stringContaining('the manifests do not let shop/db accept TCP/6432 from shop/web') },
    ]);
  });

  test('for an allowance does not hide the same one in a policy of the compiler’s', () => {
    const root = fleetWith('app', { ...bringing('app', admitting(22)), waive });
    const wider = onPolicy('east/shop/app-db', ({ ingress }) => ingress[0].toPorts.push(...tcp(22)));
    expect(compiled(root, wider).diagnostics).toMatchObject([{ ...ours, code: 'undeclared-access' }]);
  });

  test('for one denial does not hide another of the same flow', () => {
    const other = app({
      name: 'other',
      namespace: 'shop',
      selector: { app: 'other' },
      ...bringing('app', { ...denying(6432), metadata: { name: 'second' } }),
    });
    const root = fleetWith('app', { ...bringing('app', denying(5432)), waive }, { include: [other] });
    expect(findings(root)).toEqual([expect.stringContaining('shop/second does not let shop/db accept TCP/6432')]);
  });
});
