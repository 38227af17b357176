import type { Context } from './context.js';
import type { Field } from './field.js';

type Read<Scope, Result> = (field: Field, context: Context, scope: Scope) => Result;

/**
 * Makes `read` work once for each value, since a fleet names the same peers and ports in many policies and the parser
 * gives them as one object. The result may depend on nothing but the value, the context and `scope`, so it may hold no
 * path. A reading with a remark is never kept, as each policy needs its own.
 */
export function remembering<Result, Scope = void>(read: Read<Scope, Result>): Read<Scope, Result> {
  const memos = new WeakMap<Context, Map<Scope, Map<unknown, Result>>>();
  return (field, context, scope) => {
    let scopes = memos.get(context);
    if (!scopes) memos.set(context, (scopes = new Map<Scope, Map<unknown, Result>>()));
    let results = scopes.get(scope);
    if (!results) scopes.set(scope, (results = new Map<unknown, Result>()));
    const known = results.get(field.value);
    if (known !== undefined) return known;
    const result = read(field, context, scope);
    if (field.isUnremarked) results.set(field.value, result);
    return result;
  };
}
