import { getOrAdd, isDefined, sortedUnique } from '../../util/collections.js';
import { isPlainRecord, listAt, valueAt } from '../../util/records.js';
import type { KubeObject } from '../objects.js';
import { amountOf } from './amounts.js';

/** What a namespace's LimitRanges say of one resource, once the API server has filled in what they leave out. */
export interface Bounds {
  readonly min: number | undefined;
  readonly max: number | undefined;
  readonly request: number | undefined;
  readonly limit: number | undefined;
}

/** One resource of one container, as admission leaves it. */
export interface Allotment {
  readonly request: number | undefined;
  readonly limit: number | undefined;
  readonly hasOwnRequest: boolean;
  readonly hasOwnLimit: boolean;
}

const FIELDS = ['min', 'max', 'defaultRequest', 'default'] as const;

function boundsIn(item: unknown, resource: string): Bounds {
  const [min, max, request, given] = FIELDS.map((field) => amountOf(resource, valueAt(item, field, resource)));
  const limit = given ?? max;
  return { min, max, limit, request: request ?? limit ?? min };
}

/** The LimitRanges of one namespace, the user's own among them, as far as they are about containers. */
export class LimitRanges {
  /** Those that any of them names, sorted. */
  readonly resources: readonly string[];
  private readonly items: readonly unknown[];
  private readonly bounds = new Map<string, Bounds>();
  private readonly amounts = new Map<string, Map<unknown, number | undefined>>();

  constructor(objects: readonly KubeObject[]) {
    this.items = objects
      .flatMap((object) => listAt(object, 'spec', 'limits'))
      .filter((item) => valueAt(item, 'type') === 'Container');
    const records = this.items.flatMap((item) => FIELDS.map((field) => valueAt(item, field))).filter(isPlainRecord);
    this.resources = sortedUnique(records.flatMap((record) => Object.keys(record)));
  }

  /** Every bound holds. Of several defaults any may be the one to apply, so the largest counts. */
  boundsOf(resource: string): Bounds {
    return getOrAdd(this.bounds, resource, () => {
      const all = this.items.map((item) => boundsIn(item, resource));
      const pick = (field: keyof Bounds, choose: (...amounts: number[]) => number): number | undefined => {
        const amounts = all.map((each) => each[field]).filter(isDefined);
        return amounts.length > 0 ? choose(...amounts) : undefined;
      };
      return {
        min: pick('min', Math.max),
        max: pick('max', Math.min),
        request: pick('request', Math.max),
        limit: pick('limit', Math.max),
      };
    });
  }

  /** A container's own limit becomes its request before any LimitRange is asked. */
  allot(container: unknown, resource: string): Allotment {
    const [own, bounds] = [valueAt(container, 'resources'), this.boundsOf(resource)];
    const request = this.read(resource, valueAt(own, 'requests', resource));
    const limit = this.read(resource, valueAt(own, 'limits', resource));
    return {
      request: request ?? limit ?? bounds.request,
      limit: limit ?? bounds.limit,
      hasOwnRequest: request !== undefined,
      hasOwnLimit: limit !== undefined,
    };
  }

  /** Thousands of containers share a few sizes. */
  private read(resource: string, written: unknown): number | undefined {
    if (written === undefined) return undefined;
    const known = getOrAdd(this.amounts, resource, () => new Map<unknown, number | undefined>());
    return getOrAdd(known, written, () => amountOf(resource, written));
  }
}
