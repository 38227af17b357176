import type { Waivable } from './common.js';
import { createHandle, nameIn, type NamedHandle } from './handle.js';

export interface FluxSource {
  /**
   * The source's kind.
   * @default 'GitRepository'
   */
  readonly kind?: 'GitRepository' | 'OCIRepository' | 'Bucket';
  /** The source's name. */
  readonly name: string;
  /**
   * The source's namespace.
   * @default 'flux-system'
   */
  readonly namespace?: string;
}

export interface FluxDecryption {
  /**
   * The only provider that Flux has.
   * @default 'sops'
   */
  readonly provider?: 'sops';
  /** The Secret in flux-system that holds the key. Leave it out when the controller uses a cloud's key service. */
  readonly secretRef?: {
    /** The Secret's name. */
    readonly name: string;
  };
}

export interface FluxProps {
  /**
   * The output folder, from the root of the repository that Flux reads. `--out` never changes it.
   * @default 'dist'
   */
  readonly path?: string;
  /**
   * The Flux source of that repository, or the name of its GitRepository.
   * @default 'flux-system', which `flux bootstrap` creates
   */
  readonly source?: string | FluxSource;
  /** How Flux decrypts SOPS files. Required if `manifests` holds one. */
  readonly decryption?: FluxDecryption;
}

export interface FleetProps extends Waivable {
  /** The fleet's name. */
  readonly name: string;
  /**
   * Handles, arrays of them and imported modules, in any order. Sites, clusters and namespaces also come in by being
   * referred to. Apps, flows, links and meshes must be here.
   */
  readonly include: readonly object[];
  /** Where the tree sits in the Flux repository. */
  readonly flux?: FluxProps;
  /**
   * The risks that this change takes knowingly: each one's id, and why it is safe. `synth` refuses a change that loses
   * data or cannot be applied in place, and prints the line to add here. Remove it once the change is merged.
   * @example { 'mesh-id:toulouse:1f0c9a3e': 'All pods restart in the window of 3 May' }
   */
  readonly accept?: Readonly<Record<string, string>>;
}

export type Fleet = NamedHandle<'fleet'>;

/** The whole description. Make it the default export of `sites/index.ts`. */
export function fleet(props: FleetProps): Fleet {
  return createHandle('fleet', props, fleet, nameIn(props));
}
