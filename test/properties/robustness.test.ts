import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import type { Fleet } from 'sitewright';
import { compile } from '../../src/compile.js';
import { Output, outputOf, TODAY } from '../support/compile.js';
import { halvesOf, isolatedIn } from '../support/policies.js';
import { isLongRun, runs } from './runs.js';
import { FLEETS, ODD_KEYS, SPOTS, tampered, withKey, WRONG } from './tampering.js';

const spot = fc.noBias(fc.constantFrom(...SPOTS));

/** What only a value that slipped through unchecked turns into. */
const GARBAGE = /\[object \w+\]|\bundefined\b|\bNaN\b/;

function checkSurvives(root: Fleet): void {
  const { diagnostics, output } = compile(root, { today: TODAY, expiry: 'error' });
  for (const diagnostic of diagnostics) {
    expect(diagnostic).toMatchObject({
      message: expect.stringMatching(/\S/),
      hint: expect.stringMatching(/\S/),
      position: {
        file: expect.stringMatching(/(full-fleet|federated-fleet|metal-fleet|domain-fleet|tampering)\.ts$/),
        line: expect.any(Number),
      },
    });
    expect(diagnostic.message + diagnostic.hint).not.toContain('[object Object]');
  }
  expect(output === undefined).toBe(diagnostics.some(({ severity }) => severity === 'error'));
  const files = [...new Output(output?.tree ?? new Map(), diagnostics).files];
  expect(files.filter((file) => GARBAGE.test(file.join(' ')))).toEqual([]);
}

test('the fleets that these tests spoil compile without a diagnostic', () => {
  expect(FLEETS.flatMap((declare) => outputOf(declare()).warnings)).toEqual([]);
  expect(SPOTS.length).toBeGreaterThan(400);
});

test('a wrong value at any depth draws diagnostics with a position and a hint, never an exception', () => {
  fc.assert(
    fc.property(spot, fc.noBias(fc.constantFrom(...Object.entries(WRONG))), (at, [, wrong]) => {
      checkSurvives(tampered(at, wrong));
    }),
    runs(100),
  );
});

test('so does an odd key in any record', () => {
  const record = fc.noBias(fc.constantFrom(...SPOTS.filter(({ isRecord }) => isRecord)));
  fc.assert(
    fc.property(record, fc.noBias(fc.constantFrom(...ODD_KEYS)), (at, key) => {
      checkSurvives(tampered(at, withKey(key)));
    }),
    runs(30),
  );
});

/** Settings that no policy is made from. They are most of the fleet, so only a long run tries them. */
const NO_ACCESS =
  /^(node|kubeadm|rook|blockPool|filesystem)\(|^app\(web\) 0\.(?!calls|overrides|ports|name)|\.(helm|flux|values|loadBalancer|podSecurity|crds|gateways)\b/;

test.each(FLEETS)('no undefined value, wherever it is in %p, widens access without a diagnostic', (declare) => {
  const right = outputOf(declare());
  const [allowed, isolated] = [halvesOf(right, { dns: true }), isolatedIn(right)];
  const covers = (list: string[], line: string) =>
    list.includes(line) || list.includes(line.replace(/\/[^/]+ /, '/* '));
  const widened = SPOTS.filter((at) => at.declare === declare && (isLongRun || !NO_ACCESS.test(at.name))).flatMap(
    (at) => {
      const root = tampered(at, () => undefined);
      const { diagnostics, output } = compile(root, { today: TODAY, expiry: 'error' });
      if (!output || diagnostics.length > 0) return [];
      const wrong = new Output(output.tree, []);
      const nowIsolated = isolatedIn(wrong);
      // Without kubeadm() the provisioner leaves the tree with its policy, which synth warns of.
      const opened = isolated.filter((line) => !covers(nowIsolated, line) && !line.includes('/local-path-storage/'));
      // A new rule for pods that were open only narrows what they may do.
      const added = halvesOf(wrong, { dns: true }).filter((line) => {
        const [pods, arrow] = line.split(' ');
        return !allowed.includes(line) && covers(isolated, `${pods} ${arrow === '->' ? 'egress' : 'ingress'}`);
      });
      return [...opened, ...added].slice(0, 1).map((line) => `${at.name}: ${line}`);
    },
  );
  expect(widened).toEqual([]);
});
