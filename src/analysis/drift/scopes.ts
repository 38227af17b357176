import { quote } from '../../diagnostics/wording.js';
import { namespaceAppliedBy } from '../../differences/layers.js';
import { fleetRangesOf, memberOf } from '../../differences/members.js';
import { CONTENT, isNameList, isObjectRecord, type ObjectRecord } from '../../differences/records.js';
import { holdingsOf } from '../../differences/rows.js';
import type { Member } from '../../differences/types.js';
import { DIFFERS, differsPrefix, FACTS_FILE, SHARED } from '../../tree/facts.js';
import { getOrAdd, groupBy, isDefined, sortedUnique } from '../../util/collections.js';
import { UnreadableInput } from '../input/errors.js';
import { isDeclared } from '../input/facts.js';
import type { FileSet, Manifest, Snapshot } from '../input/types.js';
import { textAt } from '../labels.js';
import { withNumbersAsApplied } from './numbers.js';
import type { Scope } from './types.js';

interface Side {
  readonly member: Member;
  /** What belongs to no namespace is under undefined. */
  readonly byNamespace: ReadonlyMap<string | undefined, readonly Manifest[]>;
}

function plainNamespaceOf({ group, kind, name, namespace }: Manifest): string | undefined {
  return group === '' && kind === 'Namespace' ? name : namespace;
}

/** A namespace has all that its layer applies, and what someone has put for it beside the Flux Kustomizations. */
function generatedNamespaceOf(manifest: Manifest): string | undefined {
  const [, section, layer] = manifest.path.split('/');
  if (section === 'namespaces') return layer;
  if (section === 'platform') return undefined;
  if (manifest.namespace === 'flux-system') return namespaceAppliedBy(manifest);
  return layer === 'flux-system' ? undefined : manifest.namespace;
}

function isGuest(manifests: readonly Manifest[]): boolean {
  const mode = (body: unknown): unknown => textAt(body, 'metadata', 'annotations', 'kustomize.toolkit.fluxcd.io/ssa');
  return manifests.some(({ kind, body }) => kind === 'Namespace' && mode(body) === 'IfNotPresent');
}

/** Sorts the objects of a snapshot by the namespace that they are compared under. */
export class Scopes {
  readonly clusters: readonly string[];
  readonly namespaces: readonly string[];
  private readonly sides: ReadonlyMap<string, Side>;
  private readonly fleetRanges: Scope['circle']['fleetRanges'];
  private readonly records = new Map<string, Map<string, ObjectRecord>>();

  /** Throws an `UnreadableInput` for facts that Sitewright cannot have written. */
  constructor(
    private readonly snapshot: Snapshot,
    files: FileSet,
  ) {
    const asApplied = withNumbersAsApplied(files);
    const namespaceOf = snapshot.isGenerated ? generatedNamespaceOf : plainNamespaceOf;
    const sides = snapshot.clusters.filter(isDeclared).map(({ name = '', facts, manifests }) => ({
      member: memberOf(name, facts, manifests),
      byNamespace: groupBy(manifests.map(asApplied), namespaceOf),
    }));
    this.sides = new Map(sides.map((side) => [side.member.name, side]));
    this.clusters = [...this.sides.keys()];
    this.fleetRanges = fleetRangesOf(sides.map(({ member }) => member));
    this.namespaces = sortedUnique([
      ...sides.flatMap(({ byNamespace }) => [...byNamespace.keys()].filter(isDefined)),
      ...[...snapshot.facts.keys()].flatMap((key) => (key.startsWith(SHARED) ? [key.slice(SHARED.length)] : [])),
    ]);
    for (const [key, value] of snapshot.facts) {
      if (!key.startsWith(DIFFERS)) continue;
      if (!isObjectRecord(value)) throw this.damaged(key);
      const end = key.indexOf('/', DIFFERS.length) + 1;
      const records = getOrAdd(this.records, key.slice(0, end), () => new Map<string, ObjectRecord>());
      const id = key.slice(end, key.endsWith(CONTENT) ? -CONTENT.length : undefined);
      records.set(id, { ...records.get(id), ...value });
    }
  }

  /** Nearly always one. Two namespaces of one name, in different clusters, are not meant to be alike. */
  of(namespace: string): Scope[] {
    const groups = this.snapshot.facts.get(SHARED + namespace);
    if (groups === undefined) {
      const hosts = this.clusters.filter((name) => {
        const own = this.sides.get(name)?.byNamespace.get(namespace);
        return own && !(this.snapshot.isGenerated && isGuest(own));
      });
      return [this.scope(namespace, hosts, undefined)];
    }
    if (!Array.isArray(groups) || !groups.every(isNameList)) throw this.damaged(SHARED + namespace);
    if (!groups.flat().every((name) => this.sides.has(name))) throw this.damaged(SHARED + namespace);
    return groups.map((names) => {
      const prefix = differsPrefix(namespace, groups.length > 1 ? names[0] : undefined);
      return this.scope(namespace, names, this.records.get(prefix) ?? new Map());
    });
  }

  /** What belongs to no namespace, in every cluster. */
  platform(): Scope {
    return this.scope(undefined, this.clusters, undefined);
  }

  private scope(namespace: string | undefined, clusters: readonly string[], records: Scope['records']): Scope {
    const sides = clusters.flatMap((name) => this.sides.get(name) ?? []);
    const members = sides.map(({ member }) => member);
    const circle = { namespace: namespace ?? '', members, fleetRanges: this.fleetRanges };
    const holdings = sides.flatMap((side) => holdingsOf(side.byNamespace.get(namespace) ?? [], side.member, circle));
    return { circle, holdings, records };
  }

  private damaged(key: string): UnreadableInput {
    return new UnreadableInput(
      `The line for ${quote(key)} in ${this.snapshot.label}/${FACTS_FILE} is not one that Sitewright wrote.`,
      'Run "sitewright synth" to write the file again.',
    );
  }
}
