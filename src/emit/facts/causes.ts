import type { Subject } from '../../diagnostics/rule.js';
import { keysThatMustDiffer } from '../../differences/must-differ.js';
import type { Why } from '../../differences/records.js';
import { differingKeys, type Holding, type Row } from '../../differences/rows.js';
import type { Item } from '../../differences/types.js';
import type { App, Namespace, Policy } from '../../plan/types.js';
import { UNDECLARED_DIFFERENCE } from '../../tree/facts.js';
import { groupBy } from '../../util/collections.js';
import type { Entry } from '../layer.js';
import { callingOverride, overrideReason } from './overrides.js';

/** An object of a namespace's layer, with what the compiler knows of it. */
export interface Written extends Item, Pick<Entry, 'app' | 'origin'> {
  /** What a policy was written from. */
  readonly policy: Policy | undefined;
}

/** Undefined for what the compiler wrote. Empty for the namespace's own constructs. */
export function authorOf({ origin, app }: Written): string | undefined {
  return origin === 'compiler' ? undefined : (app?.name ?? '');
}

const PLACEMENT: Why = { cause: 'placement' };

/** Says why the objects of one namespace differ. All that the compiler wrote follows from something declared. */
export class Causes {
  /** The declarations whose waiver has covered a difference. */
  readonly waived = new Set<Subject>();

  constructor(private readonly namespace: Namespace) {}

  /** For an object that some cluster of the namespace lacks. */
  ofAbsence(row: Row<Written>): Why {
    const has = (name: string): boolean => row.some(({ member }) => member.name === name);
    const owing = row.find(
      ({ item }) => item.origin !== 'compiler' && !(item.app ?? this.namespace).clusters.every(({ name }) => has(name)),
    );
    if (owing) return this.ofUser(owing.item);
    const { item } = row[0];
    const isWhereAppIs = item.app?.clusters.every(({ name }) => has(name));
    return (isWhereAppIs ? undefined : this.ofOverride(item, '')) ?? PLACEMENT;
  }

  ofFields(row: Row<Written>, keys: readonly string[]): Map<string, Why> {
    const mustDiffer = keysThatMustDiffer(row, keys);
    const causes = new Map<string, Why>();
    for (const key of keys) {
      const held = row.find((holding) => holding.field(key)) ?? row[0];
      const override = this.ofCalls(row, key) ?? this.ofOverride(held.item, held.field(key)?.path ?? key);
      causes.set(key, override ?? (mustDiffer.has(key) && !held.field(key)?.rule ? { cause: 'identity' } : PLACEMENT));
    }
    // Only what one function or one app's files gave in several clusters is meant to be alike.
    for (const [author, own] of groupBy<Holding<Written>, unknown>(row, ({ item }) => authorOf(item))) {
      if (author === undefined) continue;
      const differing = differingKeys(own);
      const setAside = keysThatMustDiffer(own, differing);
      for (const key of differing)
        causes.set(key, setAside.has(key) ? { cause: 'identity' } : this.ofUser(own[0].item));
    }
    return causes;
  }

  private ofUser({ app, origin }: Written): Why {
    const owner: App | Namespace = app ?? this.namespace;
    const waiver = owner.waivers?.get(UNDECLARED_DIFFERENCE);
    if (!waiver) return { cause: origin === 'manifests' ? 'manifests' : 'constructs', app: app?.id };
    this.waived.add(owner);
    return { cause: 'waiver', app: app?.id, reason: waiver.reason };
  }

  private ofOverride(item: Written, path: string): Why | undefined {
    const reason = item.app && item.origin === 'compiler' ? overrideReason(item.app, item, path) : undefined;
    return reason === undefined ? undefined : { cause: 'override', app: item.app?.id, reason };
  }

  private ofCalls(row: Row<Written>, key: string): Why | undefined {
    const found = callingOverride(row, key, ({ policy }, direction) => policy?.rules[direction] ?? []);
    return found && { cause: 'override', app: found.app.id, reason: found.reason };
  }
}
