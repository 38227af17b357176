import type { Cluster } from './cluster.js';
import { createHandle, type Handle } from './handle.js';

/** Text that holds addresses, so that it is known only once the calling cluster is. Compose it with `text`. */
export type TextValue = Handle<'text' | 'address'>;

/** An app's `host:port`, resolved for each calling cluster. Using it needs a flow to that port. */
export interface Address extends Handle<'address'> {
  /** The host name alone. */
  readonly host: TextValue;
  /** The Service port alone. */
  readonly port: TextValue;
}

export interface AddressProps {
  /** The app, or a name such as `'shop/payment:grpc'`. */
  readonly of: Handle<'app'> | string;
  readonly clusters?: readonly (Cluster | string)[];
  readonly portName?: string;
  readonly part?: 'host' | 'port';
}

export interface TextProps {
  readonly parts: readonly (string | number | TextValue)[];
}

export const ADDRESS_AS_STRING = 'SitewrightAddressAsString';

function refuseString(): never {
  throw Object.assign(new Error('An address was turned into a string.'), { name: ADDRESS_AS_STRING });
}

const OPAQUE = { toString: refuseString, toJSON: refuseString };

export function createAddress(props: AddressProps, callee: (...args: never[]) => unknown): Address {
  const part = (part: AddressProps['part']): TextValue => createHandle('address', { ...props, part }, callee, OPAQUE);
  return createHandle('address', props, callee, { ...OPAQUE, host: part('host'), port: part('port') });
}

/**
 * The address of an app by its name, for when the handle is not at hand, as in two apps that call each other.
 * @example address('shop/payment:grpc')
 */
export function address(name: string): Address {
  return createAddress({ of: name }, address);
}

/**
 * A template that may hold addresses.
 * @example text`http://${frontend.address('http')}/health`
 */
export function text(strings: TemplateStringsArray, ...values: readonly (string | number | TextValue)[]): TextValue {
  const parts = Array.isArray(strings)
    ? strings.flatMap((string: string, index) => (index < values.length ? [string, values[index]] : [string]))
    : [strings, ...values];
  return createHandle('text', { parts }, text, OPAQUE);
}
