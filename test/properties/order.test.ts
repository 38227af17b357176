import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { outputOf } from '../support/compile.js';
import { declareFleet, randomFleet, type FleetData, type Style } from '../support/random-fleet.js';
import { runs } from './runs.js';

// outputOf throws unless the fleet compiles, so no case passes by having no output.
const filesOf = (data: FleetData, style?: Style) => Object.fromEntries(outputOf(declareFleet(data, style)).files);

test('the bytes do not depend on the order of declarations, lists or record keys', () => {
  fc.assert(
    fc.property(randomFleet, fc.nat(), (data, order) => {
      expect(filesOf(data, { order })).toEqual(filesOf(data));
    }),
    runs(25),
  );
});

test('the bytes are the same with names in place of some or all handles', () => {
  fc.assert(
    fc.property(randomFleet, fc.constantFrom(1, 0.5), (data, names) => {
      expect(filesOf(data, { names })).toEqual(filesOf(data));
    }),
    runs(15),
  );
});
