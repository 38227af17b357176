import { quote } from '../../diagnostics/wording.js';
import {
  CLUSTER_WIDE,
  comparedUnder,
  isClusterWidePolicy,
  joined,
  namespaceAppliedBy,
  sharedBy,
} from '../../differences/layers.js';
import { fleetRangesOf, memberOf } from '../../differences/members.js';
import { BRACKETS, CONTENT, isNameList, isObjectRecord, SCHEME, type ObjectRecord } from '../../differences/records.js';
import { holdingsOf } from '../../differences/rows.js';
import type { Member } from '../../differences/types.js';
import { DIFFERS, DIFFERS_SCHEME, differsPrefix, FACTS_FILE, SHARED } from '../../tree/facts.js';
import { getOrAdd, groupBy, isDefined, sortedUnique } from '../../util/collections.js';
import { isCore } from '../changes/kinds.js';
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
  /** What is in no namespace's layer. */
  readonly outside: readonly Manifest[];
}

function plainNamespaceOf(manifest: Manifest): string | undefined {
  return isCore(manifest, 'Namespace') ? manifest.name : manifest.namespace;
}

/** The namespace whose layer an object is in, or applies. */
function homeOf(manifest: Manifest): string | undefined {
  const [, section, layer] = manifest.path.split('/');
  if (section === 'namespaces') return layer;
  return section === 'flux' && manifest.namespace === 'flux-system' ? namespaceAppliedBy(manifest) : undefined;
}

function generatedNamespaceOf(manifest: Manifest, shared: ReadonlySet<string>): string | undefined {
  const namespace = comparedUnder(manifest, homeOf(manifest), shared);
  // `flux bootstrap` writes that folder, for each cluster in its own way.
  return namespace === 'flux-system' && /^[^/]+\/flux\/flux-system\//.test(manifest.path) ? undefined : namespace;
}

function isGuest(manifests: readonly Manifest[]): boolean {
  const mode = (body: unknown): unknown => textAt(body, 'metadata', 'annotations', 'kustomize.toolkit.fluxcd.io/ssa');
  return manifests.some(({ kind, body }) => kind === 'Namespace' && mode(body) === 'IfNotPresent');
}

/** Sorts the objects of a snapshot by the namespace that they are compared under. */
export class Scopes {
  readonly clusters: readonly string[];
  readonly namespaces: readonly string[];
  /** True where the facts have records that another version of Sitewright wrote, which are then left aside. */
  readonly hasStaleRecords: boolean;
  private readonly facts: Snapshot['facts'];
  private readonly hosts: ReadonlyMap<string, string[][]>;
  private readonly sides: ReadonlyMap<string, Side>;
  private readonly fleetRanges: Scope['circle']['fleetRanges'];
  private readonly records = new Map<string, Map<string, ObjectRecord>>();

  /** Throws an `UnreadableInput` for facts that Sitewright cannot have written. */
  constructor(
    private readonly snapshot: Snapshot,
    files: FileSet,
  ) {
    const { isGenerated, facts } = snapshot;
    const hasRecords = [...facts.keys()].some((key) => key.startsWith(SHARED) || key.startsWith(DIFFERS));
    this.hasStaleRecords = hasRecords && facts.get(DIFFERS_SCHEME) !== SCHEME;
    this.facts = this.hasStaleRecords ? new Map() : facts;
    const clusters = snapshot.clusters.filter(isDeclared).map(({ name = '', ...rest }) => ({
      ...rest,
      name,
      byHome: groupBy(rest.manifests, isGenerated ? homeOf : plainNamespaceOf),
    }));
    this.clusters = clusters.map(({ name }) => name);
    this.namespaces = sortedUnique([
      ...clusters.flatMap(({ byHome }) => [...byHome.keys()].filter(isDefined)),
      ...[...this.facts.keys()].flatMap((key) => (key.startsWith(SHARED) ? [key.slice(SHARED.length)] : [])),
    ]);
    const seenHosts = (namespace: string): string[] =>
      clusters.flatMap(({ name, byHome }) => {
        const own = byHome.get(namespace);
        return own && !(isGenerated && isGuest(own)) ? [name] : [];
      });
    this.hosts = new Map(this.namespaces.map((each) => [each, this.recordedHosts(each) ?? [seenHosts(each)]]));

    const asApplied = withNumbersAsApplied(files);
    const sides = clusters.map(({ name, facts: own, manifests }): Side => {
      const [shared, applied] = [sharedBy(name, this.hosts), manifests.map(asApplied)];
      const namespaceOf = (each: Manifest): string | undefined => {
        if (isGenerated) return generatedNamespaceOf(each, shared);
        return isClusterWidePolicy(each) ? CLUSTER_WIDE : plainNamespaceOf(each);
      };
      // What the compiler puts in a shared namespace, such as the CNI in kube-system, is still the platform's.
      const isOutside = (each: Manifest): boolean =>
        homeOf(each) === undefined && (!each.path.includes('/platform/constructs/') || namespaceOf(each) === undefined);
      return {
        member: memberOf(name, own, manifests),
        byNamespace: groupBy(applied, namespaceOf),
        outside: applied.filter(isOutside),
      };
    });
    this.sides = new Map(sides.map((side) => [side.member.name, side]));
    this.fleetRanges = fleetRangesOf(sides.map(({ member }) => member));
    for (const [key, value] of this.facts) if (key.startsWith(DIFFERS)) this.addRecord(key, value);
  }

  /** Nearly always one. Two namespaces of one name, in different clusters, are not meant to be alike. */
  of(namespace: string): Scope[] {
    return this.scopes(namespace, this.hosts.get(namespace) ?? [], this.facts.has(SHARED + namespace));
  }

  /** The policies that govern whole clusters, among the clusters that share a namespace. */
  clusterWide(): Scope[] {
    const isRecorded = [...this.facts.keys()].some((key) => key.startsWith(SHARED));
    const groups = [...this.hosts].flatMap(([name, own]) => (!isRecorded || this.facts.has(SHARED + name) ? own : []));
    return this.scopes(CLUSTER_WIDE, joined(groups), isRecorded);
  }

  /** What belongs to no namespace, in every cluster. */
  platform(): Scope {
    return this.scope(undefined, this.clusters, undefined);
  }

  private recordedHosts(namespace: string): string[][] | undefined {
    const groups = this.facts.get(SHARED + namespace);
    if (groups === undefined) return undefined;
    if (!Array.isArray(groups) || !groups.every(isNameList)) throw this.damaged(SHARED + namespace);
    if (!groups.flat().every((name) => this.clusters.includes(name))) throw this.damaged(SHARED + namespace);
    return groups;
  }

  /** The app's name in the key only keeps its lines together. */
  private addRecord(key: string, value: unknown): void {
    const [, prefix, id] = /^([^/]+\/[^/]+\/)[^/]+\/(.*)$/.exec(key) ?? [];
    if (id === BRACKETS.start || id === BRACKETS.end) return;
    if (prefix === undefined || id === undefined || !isObjectRecord(value)) throw this.damaged(key);
    const records = getOrAdd(this.records, prefix, () => new Map<string, ObjectRecord>());
    const object = id.endsWith(CONTENT) ? id.slice(0, -CONTENT.length) : id;
    records.set(object, { ...records.get(object), ...value });
  }

  private scopes(namespace: string, groups: readonly string[][], isRecorded: boolean): Scope[] {
    return groups.map((names) => {
      const prefix = differsPrefix(namespace, groups.length > 1 ? names[0] : undefined);
      return this.scope(namespace, names, isRecorded ? (this.records.get(prefix) ?? new Map()) : undefined);
    });
  }

  private scope(namespace: string | undefined, clusters: readonly string[], records: Scope['records']): Scope {
    const sides = clusters.flatMap((name) => this.sides.get(name) ?? []);
    const members = sides.map(({ member }) => member);
    const circle = { namespace: namespace ?? '', members, fleetRanges: this.fleetRanges };
    const holdings = sides.flatMap((side) =>
      holdingsOf(namespace === undefined ? side.outside : (side.byNamespace.get(namespace) ?? []), side.member, circle),
    );
    return { circle, holdings, records };
  }

  private damaged(key: string): UnreadableInput {
    return new UnreadableInput(
      `The line for ${quote(key)} in ${this.snapshot.label}/${FACTS_FILE} is not one that Sitewright wrote.`,
      'Run "sitewright synth" to write the file again.',
    );
  }
}
