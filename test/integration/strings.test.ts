import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { join } from 'node:path';
import { textLostInKustomize } from '../../src/tree/lost-text.js';
import { toYaml } from '../../src/tree/yaml.js';
import { valueAt } from '../../src/util/records.js';
import { useApiServer } from './harness/api-server.js';
import { useScratchFolders } from './harness/files.js';
import { CLUSTER_JUDGES, describeWithJudges } from './harness/judges.js';
import { Kinds } from './harness/kinds.js';
import { kubectl } from './harness/kubectl.js';
import { build, BuildFailure } from './harness/kustomize.js';

const AWKWARD = [
  ...['on', 'off', 'y', 'N', 'yes', 'true', 'null', '~', '', '=', '<<', '1:30', '2001-01-01', '2001-1-1 1:2:3'],
  ...['0o17', '017', '089', '0X1F', '0B11', '0b-1', '1_e3', '0_x1', '1_000', '1e3', '.5', '1.', '+1', '.inf', '.NaN'],
  ...['100m', '1.19.6', '${VAR}', '*a', '&a', '!a', '%a', '@a', '#a', 'a #b', 'a: b', '- a', '? a', '{a}', '[a]'],
  ...[
    ' a',
    'a ',
    '\ta',
    '\ta\nb',
    '\n\ta',
    ' a\nb',
    'a \nb',
    'a\n',
    'a\n\n',
    '\n',
    'a\r\nb',
    'a\n---\nb',
    '---',
    '...',
  ],
  ...['\x00', '\x1B', '\x85', '\xA0', '\u2028', 'a\u2028b', '\u2029', '\uFEFF', 'été', '😀', '__proto__'],
  'word '.repeat(60),
  'k'.repeat(1022),
];

const PIECES = [...'01789_.eExob+-: \n\n\t\r#"\'\\|>~=y\u2028\uFEFF😀', '---', '...', '<<', 'on'];
const RANDOM = fc.sample(
  fc.oneof(
    { weight: 3, arbitrary: fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 6 }) },
    { weight: 1, arbitrary: fc.string({ unit: 'binary' }) },
  ),
  { seed: 1, numRuns: 1000 },
);

const numbered = (texts: string[]) => Object.fromEntries(texts.map((text, index) => [`text-${index}`, text]));

/** Kustomize treats annotations apart from the rest, and Helm values are where a key can be any text at all. */
const PLACES = {
  'ConfigMap data': {
    path: ['data'],
    holding: (texts: string[], metadata: object) => ({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata,
      data: numbered(texts),
    }),
  },
  annotations: {
    path: ['metadata', 'annotations'],
    holding: (texts: string[], metadata: object) => ({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { ...metadata, annotations: numbered(texts) },
    }),
  },
  'Helm keys and lists': {
    path: ['spec', 'values'],
    holding: (texts: string[], metadata: object) => ({
      apiVersion: 'helm.toolkit.fluxcd.io/v2',
      kind: 'HelmRelease',
      metadata,
      spec: {
        interval: '10m',
        chartRef: { kind: 'OCIRepository', name: 'chart' },
        values: Object.fromEntries(texts.map((text) => [text, [text]])),
      },
    }),
  },
};
type Place = keyof typeof PLACES;

function objectsHolding(place: Place, batches: string[][]): object[] {
  return batches.map((texts, index) => PLACES[place].holding(texts, { name: `batch-${index}`, namespace: 'strings' }));
}

const isLost = (place: Place, text: string) => textLostInKustomize(objectsHolding(place, [[text]])[0]).length > 0;

function inBatches(texts: string[], size: number): string[][] {
  return Array.from({ length: Math.ceil(texts.length / size) }, (_, at) => texts.slice(at * size, (at + 1) * size));
}

describeWithJudges('strings, through kustomize and a real API server', [...CLUSTER_JUDGES, 'kubectl'], () => {
  const server = useApiServer();
  const scratch = useScratchFolders();
  const kinds = new Kinds(server);

  /** What each batch was in our file, and what the server made of it: its content, or the reason for a refusal. */
  async function roundTrip(place: Place, batches: string[][]) {
    const objects = objectsHolding(place, batches);
    const { manifests } = build([join(scratch({ 'objects.yaml': toYaml(objects) }), 'objects.yaml')]);
    await server.createNamespace('strings');
    const received = [];
    for (const { object, text } of manifests) {
      const resource = await kinds.resourceOf(object);
      if (!resource) throw new Error(`No CRD serves ${object.kind}.`);
      const reply = await server.apply(resource.pathOf(object), text, { dryRun: true });
      const index = Number(object.metadata.name.replace('batch-', ''));
      received[index] = reply.ok ? valueAt(reply.body, ...PLACES[place].path) : reply.message;
    }
    return { sent: objects.map((object) => valueAt(object, ...PLACES[place].path)), received };
  }

  // An awkward string gets an object to itself, so that it is also the last thing before a "---".
  test.each(Object.keys(PLACES) as Place[])('come back unchanged in %s', async (place) => {
    const carried = (texts: string[]) => texts.filter((text) => !isLost(place, text));
    expect(carried(RANDOM).length).toBeGreaterThan(RANDOM.length * 0.9);
    const { sent, received } = await roundTrip(place, [
      ...inBatches(carried(AWKWARD), 1),
      ...inBatches(carried(RANDOM), 25),
    ]);
    expect(received).toEqual(sent);
  });

  test('come back unchanged through kubectl, however they are nested', async () => {
    const text = fc
      .constantFrom(...AWKWARD, ...RANDOM)
      .filter((each) => textLostInKustomize({ [each]: each }).length === 0);
    const { record } = fc.letrec((tie) => ({
      value: fc.oneof({ maxDepth: 4 }, text, fc.integer(), fc.boolean(), fc.constant(null), tie('list'), tie('record')),
      list: fc.array(tie('value'), { maxLength: 3 }),
      record: fc.dictionary(text, tie('value'), { maxKeys: 4 }),
    }));
    const objects = fc
      .sample(record, { seed: 2, numRuns: 1000 })
      .map((spec, index) => ({ apiVersion: 'example.org/v1', kind: 'Sample', metadata: { name: `n${index}` }, spec }));
    const args = ['annotate', '--local', '--filename', '-', '--output', 'json', 'absent-'];
    const printed = await kubectl(server, args, toYaml(objects));
    const read = printed.split(/^(?=\{)/m).map((each) => JSON.parse(each));
    expect(read.flatMap((each) => each.items ?? each).map(({ spec }) => spec)).toEqual(objects.map(({ spec }) => spec));
  });

  test('few awkward strings are left out as lost', () => {
    const lostIn = (place: Place) => AWKWARD.filter((text) => isLost(place, text));
    expect(lostIn('ConfigMap data')).toEqual(['\x85']);
    expect(lostIn('annotations')).toEqual(['\ta\nb', '\x85']);
    expect(lostIn('Helm keys and lists')).toEqual(['<<', '\x85']);
  });

  // If one of these starts to survive, the compiler refuses text that it need not.
  test.each<[string, Place, string]>([
    ['U+0085', 'ConfigMap data', 'a\x85b'],
    ['U+007F', 'ConfigMap data', 'a\x7Fb'],
    ['U+FFFF', 'ConfigMap data', 'a\uFFFFb'],
    ['half a surrogate pair', 'ConfigMap data', '\uD83D'],
    ['lines that end in U+2028', 'Helm keys and lists', 'a\nb\u2028'],
    ['lines that start with a tab', 'annotations', '\ta\nb'],
    ['the key "<<"', 'Helm keys and lists', '<<'],
    ['a very long key', 'Helm keys and lists', 'k'.repeat(1023)],
  ])('do lose %s in %s, as the compiler says', async (_name, place, text) => {
    expect(isLost(place, text)).toBe(true);
    try {
      const { sent, received } = await roundTrip(place, [[text], ['next']]);
      expect(received).not.toEqual(sent);
    } catch (error) {
      // Failing the build is the other way to lose it.
      if (!(error instanceof BuildFailure)) throw error;
    }
  });
});
