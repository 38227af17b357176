import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import type { ClusterFacts } from '../../src/upgrade/types.js';
import { runs } from '../properties/runs.js';
import { commandsOf, facts, machine, outline, planned } from './support.js';

const on = (kubernetes: string, name: string, more: Partial<ClusterFacts> = {}) => facts(name, { kubernetes }, more);
const PRODUCTION = { class: 'production' } as const;
const SANDBOX = { class: 'sandbox' } as const;
const HELD = { ...PRODUCTION, hold: { reason: 'Certified', pinnedApps: ['billing/ledger'] } };

function wavesIn(...request: Parameters<typeof planned>): string[] | undefined {
  return planned(...request).plan?.waves?.map(({ name, clusters }) => `${name}: ${clusters.join(' ')}`);
}

describe('waves', () => {
  const fleet = [
    on('1.34.1', 'a10', PRODUCTION),
    on('1.34.1', 'a2', PRODUCTION),
    on('1.34.1', 'b'),
    on('1.34.1', 'c', { class: 'non-production' }),
    on('1.34.1', 'd', SANDBOX),
  ];
  const ROUND = ['sandbox: d', 'non-production: c', 'unclassified: b', 'production: a2 a10'];

  test('go from the sandbox to production, and come round for each minor version', () => {
    expect(wavesIn(fleet, '1.35')).toEqual(ROUND);
    expect(wavesIn(fleet, '1.36')).toEqual([...ROUND, ...ROUND]);
    expect(wavesIn(fleet, '1.34.5')).toEqual(ROUND);
  });

  test('have a pause after each but the last', () => {
    const waves = planned(fleet, '1.35').plan?.waves ?? [];
    expect(waves.map(({ firstStep, lastStep, pause }) => [firstStep, lastStep, pause.length > 0])).toEqual([
      [1, 3, true],
      [4, 6, true],
      [7, 9, true],
      [10, 15, false],
    ]);
  });

  test('are left out where nothing is to do in them', () => {
    expect(wavesIn(fleet, '1.35', ['a2', 'd'])).toEqual(['sandbox: d', 'production: a2']);
    expect(wavesIn(fleet, '1.34')).toEqual([]);
  });

  test('do not exist in a fleet without classes', () => {
    const { plan, steps } = planned([on('1.34.1', 'a'), on('1.34.1', 'b')], '1.35');
    expect([plan?.waves, steps.map(({ wave }) => wave)]).toEqual([undefined, Array(6).fill(undefined)]);
  });

  test("take in a mesh peer's Cilium where they need it, and say why", () => {
    const { steps } = planned(
      [
        facts('live', { kubernetes: '1.32.1', cilium: '1.17.18' }, { ...PRODUCTION, mesh: 'axis' }),
        facts('play', { kubernetes: '1.33.1', cilium: '1.18.12' }, { ...SANDBOX, mesh: 'axis' }),
      ],
      '1.34',
      ['play'],
    );
    expect(outline(steps)).toEqual(['live cilium 1.18.12', 'play cilium 1.19.6', 'play kubernetes 1.34.10']);
    expect(steps[0].wave).toBe('sandbox');
    expect(steps[0].notes[0]).toMatch(/^live belongs to the production wave.* because play, in its mesh/);
  });

  test('never let a cluster take a minor version before one of an earlier wave, and cover every step once', () => {
    const ORDER = ['sandbox', 'non-production', undefined, 'production'] as const;
    const one = fc.record({ rank: fc.nat(3), minor: fc.integer({ min: 32, max: 36 }), isHeld: fc.boolean() });
    fc.assert(
      fc.property(fc.array(one, { maxLength: 6 }), (drawn) => {
        const all = [{ rank: 3, minor: 35, isHeld: false }, ...drawn];
        const clusters = all.map(({ rank, minor, isHeld }, index) =>
          on(`1.${minor}.1`, `${index}`, { class: ORDER[rank], hold: isHeld ? HELD.hold : undefined }),
        );
        const { plan, steps } = planned(clusters, '1.36');
        const turns = steps.map(({ cluster, to }) => `${to.slice(0, 4)} ${all[Number(cluster)].rank}`);
        expect(turns).toEqual(turns.toSorted());
        expect(steps.filter(({ cluster }) => all[Number(cluster)].isHeld)).toEqual([]);
        expect(
          plan?.waves?.flatMap(({ name, firstStep, lastStep }) => Array(lastStep - firstStep + 1).fill(name)),
        ).toEqual(steps.map(({ cluster }) => ORDER[all[Number(cluster)].rank] ?? 'unclassified'));
      }),
      runs(100),
    );
  });
});

describe('a held cluster', () => {
  const fleet = [on('1.34.1', 'live', PRODUCTION), on('1.32.9', 'old', HELD)];
  const LISTED = [{ name: 'old', kubernetes: '1.32.9', ...HELD.hold }];

  test.each([
    [[], ['live kubernetes 1.35.7'], LISTED],
    [['old'], [], LISTED],
    [['live'], ['live kubernetes 1.35.7'], undefined],
  ])('stays as it is when the plan is for %j', (names, moves, held) => {
    const { plan, steps } = planned(fleet, '1.35', names);
    expect([outline(steps), plan?.held]).toEqual([moves, held]);
  });

  test('that is behind does not hide that the others would go back', () => {
    expect(planned(fleet, '1.33').diagnostics).toMatchObject([
      { code: 'no-upgrade-path', message: '"live" runs Kubernetes 1.34.1, and cannot go back to 1.33.' },
    ]);
  });

  test('that is ahead is no downgrade', () => {
    const { plan, diagnostics } = planned([on('1.34.1', 'live'), on('1.35.1', 'new', HELD)], '1.34');
    expect([plan?.steps, diagnostics]).toEqual([[], []]);
  });

  const meshed = (kubernetes: string) => [
    facts('live', { kubernetes: '1.35.1', cilium: '1.19.6' }, { ...PRODUCTION, mesh: 'axis' }),
    facts('old', { kubernetes, cilium: '1.18.12' }, { ...HELD, mesh: 'axis' }),
  ];

  test('keeps up with the Cilium of its mesh', () => {
    const moves = outline(planned(meshed('1.32.9'), '1.36').steps);
    expect(moves).toEqual(['old cilium 1.19.6', 'live cilium 1.20.0', 'live kubernetes 1.36.3']);
  });

  test('blocks its mesh where its Kubernetes cannot run that Cilium', () => {
    expect(planned(meshed('1.31.9'), '1.36').diagnostics).toMatchObject([
      { code: 'no-upgrade-path', hint: '"old" is held: "Certified". Lift its hold, or take it out of the mesh.' },
    ]);
  });
});

describe('a pool', () => {
  const stepsOn = (nodes: ClusterFacts['nodes'], usesKubeadm = false) =>
    planned([on('1.34.1', 'a', { nodes, usesKubeadm })], '1.35').steps.filter(({ pool }) => pool);

  test('has one step, whose commands fail without the name of a machine', () => {
    const steps = stepsOn([machine('cp1'), machine('workers', { poolSize: 230 })], true);
    expect(steps).toMatchObject([{ kind: 'node', pool: { name: 'workers', count: 230 }, strandsPods: false }]);
    expect(steps[0].actions[0].text).toContain('one node of the pool at a time');
    expect(commandsOf(steps[0]).filter((command) => command.startsWith('kubectl'))).toEqual(
      Array(4).fill(expect.stringContaining('${NODE:?}"')),
    );
    expect(new Set(steps[0].actions.flatMap(({ on: host }) => host ?? []))).toEqual(new Set(['$NODE']));
  });

  test.each([
    [1, 'down', true],
    [2, 'unknown', false],
    [3, 'failover', false],
  ])('of %i counts as that many control planes and workers', (poolSize, api, strandsPods) => {
    expect(stepsOn([machine('cp', { poolSize }), machine('workers', { poolSize })])).toMatchObject([
      { kind: 'control-plane', api },
      { kind: 'node', api, strandsPods: false },
      { kind: 'node', api: 'up', strandsPods },
    ]);
  });
});
