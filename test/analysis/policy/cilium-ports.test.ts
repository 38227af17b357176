import { describe, expect, test } from '@jest/globals';
import { cnp, DB, DB_ENDPOINT, knp, SHOP, tcp } from '../manifests.js';
import { calleesOf, callersOf, unevaluatedOf } from '../support.js';

const FROM_WEB = 'fromEndpoints: [{matchLabels: {app: web}}]';

const admitting = (...rules: string[]) =>
  cnp(`${DB_ENDPOINT}, ingress: [${rules.map((rule) => `{${FROM_WEB}, ${rule}}`).join(', ')}]`);

function fromWeb(...policies: string[]): string | undefined {
  expect(unevaluatedOf([...SHOP, ...policies])).toEqual([]);
  const line = callersOf('shop/db', [...SHOP, ...policies]).find((each) => each.startsWith('shop/web '));
  return line?.slice('shop/web '.length);
}

describe('toPorts', () => {
  test.each([
    ['no protocol is all three', '{ports: [{port: "53"}]}', 'SCTP/53, TCP/53, UDP/53'],
    ['so is ANY', '{ports: [{port: "53", protocol: ANY}]}', 'SCTP/53, TCP/53, UDP/53'],
    ['SCTP', '{ports: [{port: "3868", protocol: SCTP}]}', 'SCTP/3868'],
    ['endPort', '{ports: [{port: "80", endPort: 90, protocol: TCP}]}', 'TCP/80-90'],
    ['an endPort of 0 is none', '{ports: [{port: "80", endPort: 0, protocol: TCP}]}', 'TCP/80'],
    ['port 0 is every port', '{ports: [{port: "0", protocol: UDP}]}', 'UDP/1-65535'],
    ['a name', '{ports: [{port: sql, protocol: TCP}]}', 'TCP/5432'],
    ['a name in any letter case', '{ports: [{port: SQL, protocol: TCP}]}', 'TCP/5432'],
    ["a name without a protocol has the pod's", '{ports: [{port: gossip}]}', 'UDP/7946'],
    ['entries add up', '{ports: [{port: "1", protocol: TCP}]}, {ports: [{port: "2", protocol: TCP}]}', 'TCP/1-2'],
    ['an empty list is every port', '', 'all'],
    // Cilium makes a filter for each port of each entry, and the one for all ports only where there is no entry.
    ['an entry without ports is no port', '{ports: []}', undefined],
  ])('%s', (_, entries, expected) => expect(fromWeb(admitting(`toPorts: [${entries}]`))).toBe(expected));

  test('in egress, a name is a number of the pod that is called', () => {
    const policy = cnp(`${DB_ENDPOINT}, egress: [{toEndpoints: [{matchLabels: {app: api}}], ${tcp('http')}}]`);
    expect(calleesOf('shop/db', [...SHOP, policy])).toEqual(['shop/api TCP/9090']);
  });

  test('a name can be denied', () => {
    const allowance = admitting('toPorts: [{ports: [{port: "5431", endPort: 5433, protocol: TCP}]}]');
    const denial = cnp(`${DB_ENDPOINT}, ingressDeny: [{${tcp('sql')}}]`, 'shop/deny');
    expect(fromWeb(allowance, denial)).toBe('TCP/5431, TCP/5433');
  });
});

describe('HTTP rules', () => {
  const http = (requests: string, port: number | string = 80) => tcp(port, `http: [${requests}]`);
  const HEALTH = http('{method: GET, path: /health}');

  test.each<[string, string[], string]>([
    ['limit a port', [HEALTH], 'TCP/80 (GET /health)'],
    ['limit a named port', [http('{method: GET}', 'sql')], 'TCP/5432 (GET *)'],
    ['add up', [HEALTH, http('{method: POST}')], 'TCP/80 (GET /health; POST *)'],
    ['are listed without those that another covers', [HEALTH, http('{method: GET}')], 'TCP/80 (GET *)'],
    ['leave other ports whole', [HEALTH, tcp(443)], 'TCP/443, TCP/80 (GET /health)'],
    [
      'may ask for a host and headers',
      [http('{host: a.example, headers: ["X-Id: 1"]}')],
      'TCP/80 (* * with host a.example with header X-Id: 1)',
    ],
    ['are no limit if one is empty', [http('{method: GET}, {}')], 'TCP/80'],
    ['are no limit if there is none', [http('')], 'TCP/80'],
    ['are no limit if a header is only logged', [http('{headerMatches: [{name: X-Id, mismatch: LOG}]}')], 'TCP/80'],
    ['are cancelled by a plain rule for the port', [HEALTH, tcp(80)], 'TCP/80'],
    ['are cancelled by a plain rule for the peer', [HEALTH, 'toPorts: []'], 'all'],
  ])('%s', (_, rules, expected) => expect(fromWeb(admitting(...rules))).toBe(expected));

  test('are cancelled by a NetworkPolicy', () => {
    expect(fromWeb(admitting(HEALTH), knp(`${DB}, ingress: [{ports: [{port: 80}]}]`))).toBe('TCP/80');
  });

  test('are not cancelled by a rule for another peer', () => {
    const other = knp(`${DB}, ingress: [{from: [{podSelector: {matchLabels: {app: api}}}]}]`);
    expect(fromWeb(admitting(HEALTH), other)).toBe('TCP/80 (GET /health)');
  });

  test('on a wide range leave a narrower one the other requests', () => {
    const rule = (cidr: string, ports: string) => `{fromCIDR: [${cidr}], ${ports}}`;
    const rules = [rule('10.0.0.0/8', HEALTH), rule('10.1.0.0/16', tcp(80)), rule('10.1.0.0/16', http('{path: /a}'))];
    expect(callersOf('shop/db', [...SHOP, cnp(`${DB_ENDPOINT}, ingress: [${rules.join(', ')}]`)])).toEqual([
      'cidr:10.0.0.0/8 TCP/80 (GET /health)',
      'cidr:10.1.0.0/16 TCP/80 (all other requests)',
    ]);
  });

  test('lose to a denial of the port', () => {
    expect(fromWeb(admitting(HEALTH), cnp(`${DB_ENDPOINT}, ingressDeny: [{${tcp(80)}}]`, 'shop/deny'))).toBeUndefined();
  });

  test.each([
    ['the same', HEALTH, 'TCP/80 (GET /health)'],
    ['wider', http('{method: GET}'), 'TCP/80 (GET /health)'],
    ['absent', tcp(80), 'TCP/80 (GET /health)'],
    ['for another method', http('{method: POST}'), undefined],
    ['for another path', http('{path: /admin}'), undefined],
    ['an expression', http('{path: "/h.*"}'), 'TCP/80 (* /h.* that is also GET /health)'],
  ])("hold at both ends, where the caller's are %s", (_, rule, expected) => {
    const caller = cnp(`endpointSelector: {matchLabels: {app: web}}, egress: [{${rule}}]`, 'shop/web');
    expect(fromWeb(admitting(HEALTH), caller)).toBe(expected);
  });

  // Cilium adds a rule for every request where the pod is not isolated: `ensureWildcard` in pkg/policy/l4.go.
  describe('without default deny', () => {
    const watching = cnp(`${DB_ENDPOINT}, enableDefaultDeny: {ingress: false}, ingress: [{${FROM_WEB}, ${HEALTH}}]`);

    test('block nothing', () => expect(fromWeb(watching)).toBe('all'));

    test('are a limit again once another policy isolates the pod', () => {
      expect(fromWeb(watching, knp(DB))).toBe('TCP/80 (GET /health)');
    });
  });
});
