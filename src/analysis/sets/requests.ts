import { getOrAdd, isDefined, sortedUnique } from '../../util/collections.js';

/** One entry of `rules.http`. Each part is a regular expression, and one that is left out matches anything. */
export interface HttpMatch {
  readonly method?: string;
  readonly path?: string;
  readonly host?: string;
  readonly headers?: readonly string[];
}

/** The requests that satisfy all of `matches`. Equal kinds are one object. Expressions are compared as text. */
export interface RequestKind {
  readonly name: string;
  readonly matches: readonly HttpMatch[];
}

/** What is left of a port when some requests are taken out of it. */
export const OTHER_REQUESTS: RequestKind = { name: 'all other requests', matches: [] };

const KINDS = new Map<string, RequestKind>();

function nameOf({ method, path, host, headers = [] }: HttpMatch): string {
  const conditions = [...(host ? [`host ${host}`] : []), ...sortedUnique(headers).map((each) => `header ${each}`)];
  return [`${method || '*'} ${path || '*'}`, ...conditions].join(' with ');
}

export function requestKind(...matches: readonly HttpMatch[]): RequestKind {
  const name = sortedUnique(matches.map(nameOf)).join(' that is also ');
  return getOrAdd(KINDS, name, () => ({ name, matches }));
}

function contradict(matches: readonly HttpMatch[], part: 'method' | 'path'): boolean {
  const literals = matches.map((match) => match[part]).filter(isDefined);
  return new Set(literals.filter((text) => /^[\w/-]+$/.test(text))).size > 1;
}

/** Undefined where no request can be of both kinds. */
export function bothKinds(a: RequestKind, b: RequestKind): RequestKind | undefined {
  if (a === OTHER_REQUESTS || b === OTHER_REQUESTS) return undefined;
  const matches = [...a.matches, ...b.matches];
  return contradict(matches, 'method') || contradict(matches, 'path') ? undefined : requestKind(...matches);
}

function includesMatch(outer: HttpMatch, inner: HttpMatch): boolean {
  const parts = ['method', 'path', 'host'] as const;
  return (
    parts.every((part) => !outer[part] || outer[part] === inner[part]) &&
    (outer.headers ?? []).every((header) => inner.headers?.includes(header))
  );
}

/** Whether every request of the kind `inner` is plainly one of `outer` too. */
export function includesKind(outer: RequestKind, inner: RequestKind): boolean {
  if (outer === OTHER_REQUESTS || inner === OTHER_REQUESTS) return outer === inner;
  return outer.matches.every((wide) => inner.matches.some((narrow) => includesMatch(wide, narrow)));
}
