import { describe, expect, test } from '@jest/globals';
import { stepsOf } from '../emit/support.js';
import { build } from '../support/compile.js';
import { bridge, GLOBALNET, numbered, type Bridge } from './support.js';

const stepsIn = (name: string, props: Bridge = {}) => stepsOf(build(bridge(props)).text(`${name}/bootstrap/README.md`));

test('the broker comes first, and the credentials before Flux', () => {
  expect([...stepsIn('north', { north: { cni: 'canal' } }).keys()].slice(2)).toEqual([
    'Install the broker of bridge',
    'Open the network to the other members',
    'Mark the gateway nodes',
    'Store the credentials of the mesh',
    'Bootstrap Flux',
    'Watch Flux apply the tree',
    'Check the mesh',
  ]);
  expect([...stepsIn('hub', { broker: numbered('hub', 5) }).keys()].slice(2, 4)).toEqual([
    'Install the broker of bridge',
    'Bootstrap Flux',
  ]);
});

describe('the firewall step', () => {
  const IPSEC = 'UDP 4500 (IPsec), UDP 4490 (NAT discovery)';
  const textOf = (props: Bridge) => stepsIn('south', props).get('Open the network to the other members')?.text;

  test.each<[string, Bridge, string]>([
    ['ESP without NAT', {}, `\`north\`, both ways: ${IPSEC}, ESP (IP protocol 50).`],
    ['UDP alone with NAT', { nat: true }, `${IPSEC}.`],
    ['UDP alone for WireGuard', { encryption: 'wireguard' }, 'UDP 4500 (WireGuard), UDP 4490 (NAT discovery).'],
    ['a port from the values', { values: { ipsec: { natPort: 4501 } } }, 'UDP 4501 (IPsec)'],
    ['the broker', {}, '`172.16.3.1`: TCP 6443'],
    ['the way to the gateway', {}, 'UDP 4800'],
    [
      "a peer's public addresses",
      { north: { gateways: ['a', { node: 'b', publicAddress: '192.0.2.9' }] } },
      '`north` (`192.0.2.9`)',
    ],
  ])('lists %s', (_, props, text) => {
    expect(textOf(props)).toContain(text);
  });

  test('opens nothing between nodes for OVN-Kubernetes', () => {
    expect(textOf({ south: { cni: 'ovn-kubernetes' } })).not.toContain('4800');
  });
});

describe("Calico's pools", () => {
  const FILE = 'south/bootstrap/calico-ip-pools.yaml';
  const specsOf = (props: Bridge) =>
    build(bridge(props))
      .documents(FILE)
      .map(({ spec }) => spec);
  const pool = (cidr: string) => ({ cidr, natOutgoing: false, disabled: true });

  test("cover the other member's ranges", () => {
    expect(specsOf({ south: { cni: 'calico' } })).toEqual([pool('10.3.0.0/16'), pool('10.103.0.0/16')]);
  });

  test('cover only its block under Globalnet', () => {
    expect(specsOf(GLOBALNET)).toEqual([pool('244.3.0.0/16')]);
  });

  test('are left out for another CNI', () => {
    const output = build(bridge({ south: { cni: 'weave' } }));
    expect(output.files.has(FILE)).toBe(false);
    expect(output.text('south/bootstrap/README.md')).not.toContain('Calico');
  });
});
