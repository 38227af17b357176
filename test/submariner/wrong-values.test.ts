import { expect, test } from '@jest/globals';
import { app, namespace } from 'sitewright';
import { memberShape, submarinerShape } from '../../src/systems/submariner/schema.js';
import { codesOf } from '../support/compile.js';
import { image } from '../support/fleet.js';
import { bridge, GLOBALNET, numbered, type Bridge } from './support.js';

const WRONG = [null, 7, 'Not one!', [null], [[]], () => 1];

const media = namespace({ name: 'media', clusters: ['north', 'south'], defaultDeny: false });
const api = app({
  name: 'api',
  namespace: media,
  clusters: ['north'],
  image,
  ports: { http: 8080 },
  share: 'local-first',
});
const web = app({ name: 'web', namespace: media, image, calls: [api] });

/** The clusters stay in the fleet even where the mesh loses them. */
function codesWith(props: object): string[] {
  const [north, south] = [numbered('north', 3), numbered('south', 4)];
  const { south: member, ...mesh } = props as Bridge;
  const members = {
    north: { cluster: north, ...GLOBALNET.north },
    south: { cluster: south, ...GLOBALNET.south, ...member },
  };
  return codesOf(north, south, api, web, bridge({ ...members, ...mesh }));
}

const cases = [
  ...Object.keys(submarinerShape).map((key) => [key, (value: unknown) => ({ [key]: value })] as const),
  ...Object.keys(memberShape).map(
    (key) => [`members[1].${key}`, (value: unknown) => ({ south: { [key]: value } })] as const,
  ),
];

test.each(cases)('a wrong %s is reported once, and causes nothing else', (_, propsWith) => {
  for (const value of WRONG) {
    expect([value, codesWith(propsWith(value))]).toEqual([
      value,
      [expect.stringMatching(/^(invalid-prop|unknown-name)$/)],
    ]);
  }
});
