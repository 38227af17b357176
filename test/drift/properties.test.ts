import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { runs } from '../properties/runs.js';
import type { Json } from '../support/compile.js';
import { declareFleet, randomFleet } from '../support/random-fleet.js';
import { editChoice, handEdit, type Choice } from './hand-edits.js';
import { COMMITTED, Files, yaml } from './support.js';

/** Gives false if the choice did not fit. */
function checkEdit(files: Files, choice: Choice): boolean {
  const edit = handEdit(files, choice);
  if (!edit) return false;
  const { description, cluster, names, field } = edit;
  const errors = edit.files.drift().diagnostics.filter(({ severity }) => severity === 'error');
  const isAboutIt = ({ code, message }: (typeof errors)[number]) =>
    code === 'edited-by-hand' && message.includes(cluster) && names.some((name) => message.includes(name));
  const isExact = !field || (errors.length === 1 && errors[0].message.includes(field[0]));
  if (errors.length === 0 || !errors.every(isAboutIt) || !isExact) {
    throw new Error([`After ${description}, the findings are:`, ...errors.map(({ message }) => message)].join('\n'));
  }
  return true;
}

/** Reverses the keys of every map, the objects of every file, and the rules, peers and ports of every policy. */
function respelt(files: Files, cluster: string): Files {
  const reversed = (value: Json, isSet: boolean): Json => {
    if (Array.isArray(value)) return (isSet ? value.toReversed() : value).map((item) => reversed(item, isSet));
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(
      Object.entries(value)
        .map(([key, child]) => [key, reversed(child, isSet)])
        .reverse(),
    );
  };
  return [...files.texts.keys()]
    .filter((path) => path.startsWith(`${cluster}/namespaces/`))
    .reduce((result, path) => {
      const documents = files.documents(path).map((each) => reversed(each, each.kind.endsWith('NetworkPolicy')));
      return result.with(path, `# A comment\n${yaml(...documents.reverse())}`);
    }, files);
}

test('what the compiler writes is silent however it is spelt, and any one hand edit to it is reported', () => {
  let edits = 0;
  const choices = fc.array(editChoice, { minLength: 12, maxLength: 12 });
  const fleets = randomFleet.filter(({ namespaces }) => namespaces.some(({ clusters }) => clusters.length > 1));
  fc.assert(
    fc.property(fleets, choices, (data, chosen) => {
      const files = Files.of(declareFleet(data));
      expect(files.findings()).toEqual([]);
      expect(respelt(files, data.clusters[0].name).findings()).toEqual([]);
      edits += chosen.filter((choice) => checkEdit(files, choice)).length;
    }),
    { ...runs(20), endOnFailure: true },
  );
  expect(edits).toBeGreaterThan(150);
});

test('the facts are the same bytes in any order of declaration', () => {
  fc.assert(
    fc.property(randomFleet, fc.nat(), (data, order) => {
      expect(Files.of(declareFleet(data, { order, names: 0.5 })).facts).toBe(Files.of(declareFleet(data)).facts);
    }),
    { ...runs(20), endOnFailure: true },
  );
});

describe.each(COMMITTED)('%s', (path) => {
  const files = Files.at(path);

  test('has no drift', () => {
    expect(files.findings()).toEqual([]);
  });

  test('shows any one hand edit', () => {
    const made = fc.sample(editChoice, runs(40)).filter((choice) => checkEdit(files, choice));
    expect(made.length > 20).toBe(files.drift().compared.length > 0);
  });
});
