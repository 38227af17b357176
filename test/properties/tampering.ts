import { app, cilium, cluster, fleet, namespace, site, text, world } from 'sitewright';
import type { Fleet } from 'sitewright';
import { isOptionBag } from '../../src/model/schema/builders.js';
import type { Json } from '../support/compile.js';
import { domainFleet } from '../support/domain-fleet.js';
import { federatedFleet } from '../support/federated-fleet.js';
import { fullFleet } from '../support/full-fleet.js';
import { metalFleet } from '../support/metal-fleet.js';

export const FLEETS = [fullFleet, federatedFleet, metalFleet, domainFleet];

/** A value in a fleet: `path` leads to it from the arguments of the call that has the number `turn`. */
export interface Spot {
  readonly declare: typeof fullFleet;
  readonly turn: number;
  readonly path: readonly string[];
  readonly name: string;
  readonly isRecord: boolean;
}

function findSpots(declare: Spot['declare']): Spot[] {
  const spots: Spot[] = [];
  let turn = 0;
  declare((call, args) => {
    const visit = (parent: object, above: string[]): void => {
      for (const [key, value] of Object.entries(parent)) {
        const path = [...above, key];
        spots.push({
          declare,
          turn,
          path,
          name: `${call}(${args[0]?.name ?? ''}) ${path.join('.')}`,
          isRecord: isOptionBag(value),
        });
        if (Array.isArray(value) || isOptionBag(value)) visit(value, path);
      }
    };
    visit(args, []);
    turn += 1;
    return args;
  });
  return spots;
}

export const SPOTS = FLEETS.flatMap(findSpots);

function changed(value: Json, [key, ...below]: readonly string[], change: (old: Json) => unknown): Json {
  if (key === undefined) return change(value);
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: changed(value[key], below, change) });
}

/** The spot's fleet, with one value changed. */
export function tampered({ declare, turn, path }: Spot, change: (old: Json) => unknown): Fleet {
  let current = 0;
  return declare((_, args) => (current++ === turn ? changed(args, path, change) : args));
}

const stranger = app({ name: 'stranger', namespace: 'shop', image: 'stranger:1', ports: { http: 1 } });

function holdingItself(value: Json): unknown {
  return Object.assign(value, { 0: value, 1: value });
}

/** Each takes the right value, and gives one that is wrong in most places. */
export const WRONG: Readonly<Record<string, (old: Json) => unknown>> = {
  undefined: () => undefined,
  null: () => null,
  true: () => true,
  false: () => false,
  zero: () => 0,
  negative: () => -1,
  fraction: () => 1.5,
  huge: () => 1e21,
  NaN: () => NaN,
  infinite: () => Infinity,
  bigint: () => 1n,
  symbol: () => Symbol('wrong'),
  function: () => () => 1,
  'empty text': () => '',
  word: () => 'wrong',
  'inherited name': () => 'constructor',
  'prototype name': () => '__proto__',
  'odd text': () => '../a b\n\0\uD800:*',
  'long text': () => 'a'.repeat(300),
  'empty list': () => [],
  'list of it': (old) => [old],
  'list of it twice': (old) => (Array.isArray(old) ? [...old, ...old] : [old, old]),
  'list of undefined': () => [undefined],
  'list with a hole': (old) => Object.assign([], { 1: old }),
  'list that holds itself': () => holdingItself([]),
  'empty object': () => ({}),
  'object without a prototype': () => Object.create(null),
  'object that holds itself': () => holdingItself({}),
  'object that cannot be shown': () => ({ toString: 1, valueOf: 1, toJSON: 1 }),
  date: () => new Date(0),
  map: (old) => new Map([['key', old]]),
  promise: (old) => Promise.resolve(old),
  site: () => site({ name: 'stranger' }),
  cluster: () => cluster({ name: 'stranger', kubernetes: '1.34.3' }),
  namespace: () => namespace({ name: 'stranger', clusters: ['east'] }),
  app: () => stranger,
  peer: () => world(),
  cni: () => cilium({ install: false }),
  address: () => stranger.address(),
  template: () => text`wrong`,
  fleet: () => fleet({ name: 'stranger', include: [stranger] }),
  'copy of a handle': () => ({ ...stranger }),
};

/** Keys that every object seems to have, or that YAML or a sort treats apart. */
export const ODD_KEYS = [
  '__proto__',
  'constructor',
  'prototype',
  'toString',
  'toJSON',
  'then',
  'resolve',
  'length',
  '',
  '0',
  '<<',
];

/** Adds the key to a record, with the value of one of its other keys, so that only the key can be at fault. */
export function withKey(key: string): (old: Json) => unknown {
  return (old) => Object.fromEntries([...Object.entries(old), [key, Object.values(old)[0] ?? 'a']]);
}
