import { isFluxKustomization } from './meaning.js';
import type { Item } from './types.js';

/** The namespace whose layer this Flux Kustomization applies, if it is one of those. */
export function namespaceAppliedBy(item: Item): string | undefined {
  return isFluxKustomization(item) && item.name.startsWith('ns-') ? item.name.slice('ns-'.length) : undefined;
}
