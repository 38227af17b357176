/** How go-yaml, the reader inside Kubernetes and kustomize, takes a scalar that has no quotes. */

const INTEGER = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+)$/i;
const SIGN_AFTER_PREFIX = /^(0[bo])([-+])/;
const DECIMAL = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;
/** A number that starts with a point goes straight to Go's ParseFloat, which wants each `_` between two digits. */
const FRACTION = /^\.\d+(?:_\d+)*(?:e[-+]?\d+(?:_\d+)*)?$/i;
const DATE = /^\d{4}-\d\d?-\d\d?(?:$|[Tt ]+\d)/;

/** The number that Go sees in `text`. It takes `0X1F`, `017`, `1_e3` and `0b-1`, but not `1:30`. */
function goNumber(text: string): number | undefined {
  if (!/^[-+\d]/.test(text) && !FRACTION.test(text)) return undefined;
  const digits = text.replaceAll('_', '').replace(SIGN_AFTER_PREFIX, '$2$1');
  const [, sign, integer] = INTEGER.exec(digits) ?? [];
  if (integer !== undefined) {
    const size = Number(integer.replace(/^0(?=\d)/, '0o'));
    if (size < 2 ** 64) return sign === '-' ? -size : size;
  }
  return DECIMAL.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : undefined;
}

/** True where quotes are needed, or nearly so. Quantities, durations, versions and addresses need none. */
export function looksLikeNumberOrDate(text: string): boolean {
  if (!/^[-+.\d]/.test(text)) return false;
  const digits = text.replaceAll('_', '').replace(SIGN_AFTER_PREFIX, '$2$1');
  return INTEGER.test(digits) || DECIMAL.test(digits) || DATE.test(text);
}

const WORDS = new Map<string, boolean | number | null>([
  ...['', '~', 'null', 'Null', 'NULL'].map((word) => [word, null] as const),
  ...['true', 'True', 'TRUE'].map((word) => [word, true] as const),
  ...['false', 'False', 'FALSE'].map((word) => [word, false] as const),
  ...['.nan', '.NaN', '.NAN'].map((word) => [word, NaN] as const),
  ...['.inf', '.Inf', '.INF'].flatMap((word) => ['', '+', '-'].map((sign) => [sign + word, Infinity] as const)),
]);

/**
 * What reaches the API server by way of kustomize. kustomize reads `yes` and `on` as text and passes them on in quotes,
 * so they are not the booleans that kubectl alone would see. A date stays as it is written, though kustomize adds
 * a time to it.
 */
export function readBareScalar(text: string): string | number | boolean | null {
  const word = WORDS.get(text);
  return word === undefined ? (goNumber(text) ?? text) : word;
}

export function looksLikeDate(text: string): boolean {
  return DATE.test(text);
}
