import type { Subject } from '../diagnostics/rule.js';
import type { CallProps, PeerRef } from '../model/allow.js';
import type { InstanceProps } from '../model/app.js';
import type { OneOrMany } from '../model/common.js';
import { appShape } from '../model/schema/app.js';
import { isOptionBag } from '../model/schema/builders.js';
import { allowShape } from '../model/schema/flows.js';
import { asList } from '../util/collections.js';
import type { PlacedOverride } from './instances.js';
import { resolveReference, type Reference, type Resolving } from './references.js';
import type { App, Cluster, Place } from './types.js';

/** An `allow()` or one entry of `calls`, with both ends looked up. An end is undefined after a reported mistake. */
export interface Call {
  readonly callers: readonly (Reference | undefined)[];
  readonly targets: readonly (Reference | undefined)[];
  readonly props: Partial<CallProps>;
  /** True when the ports are unknown through a reported mistake. */
  readonly portsFaulty: boolean;
  readonly place: Place;
  readonly reason: string;
}

export function below({ at, prop = [] }: Place, ...path: readonly (string | number)[]): Place {
  return { at, prop: [...prop, ...path] };
}

export function* declaredCalls(
  overrides: ReadonlyMap<App, readonly PlacedOverride[]>,
  resolving: Resolving,
): Generator<Call> {
  const lookUp = (refs: OneOrMany<PeerRef> | undefined, place: Place): (Reference | undefined)[] =>
    refs === undefined
      ? [undefined]
      : asList(refs).map((ref, index) =>
          resolveReference(ref, Array.isArray(refs) ? below(place, index) : place, resolving),
        );

  for (const declared of resolving.source.all('allow', allowShape)) {
    const { props, faulty } = declared;
    const place = { at: declared };
    yield {
      callers: lookUp(props.from, below(place, 'from')),
      targets: lookUp(props.to, below(place, 'to')),
      props,
      portsFaulty: faulty.has('ports'),
      place,
      reason: props.reason ?? 'No reason given',
    };
  }

  function* callsOf(
    app: App | undefined,
    clusters: readonly Cluster[],
    calls: InstanceProps['calls'],
    list: Place,
    why?: string,
  ): Generator<Call> {
    for (const [index, entry] of (calls ?? []).entries()) {
      const place = below(list, index);
      const spelt = isOptionBag(entry);
      const props = (spelt ? entry : { to: entry }) as CallProps;
      yield {
        callers: [app && { end: { type: 'pods', namespace: app.namespace, app, clusters }, place }],
        targets: lookUp(props.to, spelt ? below(place, 'to') : place),
        props,
        portsFaulty: false,
        place,
        reason: props.reason ?? why ?? `Listed in the calls of ${app?.id}`,
      };
    }
  }

  // An app that could not be placed still has its calls looked up, so that their mistakes show in the same run.
  for (const declared of resolving.source.all('app', appShape)) {
    const app = resolving.names.apps.of(declared.handle);
    const at: Subject = app ?? declared;
    const known = app?.incomplete ? undefined : app;
    yield* callsOf(known, app?.clusters ?? [], declared.props.calls, { at, prop: ['calls'] });
    for (const { override, index, clusters } of (app && overrides.get(app)) ?? []) {
      yield* callsOf(known, clusters, override.calls, { at, prop: ['overrides', index, 'calls'] }, override.reason);
    }
  }
}
