const WORDS = new Map<string, boolean | null>([
  ...['', '~', 'null', 'Null', 'NULL'].map((word) => [word, null] as const),
  ['true', true],
  ['false', false],
]);

const HOLDS_TEXT = /^(?:labels|matchLabels|selector|nodeSelector|annotations|data)$/;
const LONGEST_WORD = 'false'.length;

const BOOLEAN_WORD = /^(?:true|false|y|yes|on|n|no|off)$/i;

/** Whether `readBare` needs to know the keys above it. */
export function readsByPlace(text: string): boolean {
  return BOOLEAN_WORD.test(text) && !WORDS.has(text);
}

/** kubectl takes `yes` and `off` for booleans too, but in a label whoever wrote them meant the word. */
function oddBoolean(text: string, key: string, parent: string): boolean | undefined {
  if (!BOOLEAN_WORD.test(text) || HOLDS_TEXT.test(parent) || key === 'values') return undefined;
  const isBoolean = /^[TF]/.test(text) || key === 'hostNetwork' || parent === 'enableDefaultDeny';
  return isBoolean ? /^(?:t|y|on)/i.test(text) : undefined;
}

/**
 * A scalar without quotes, under `key` in the map that is under `parent`. It is a number only if that prints as it
 * was written, so the label `version: 1.10` keeps its zero.
 */
export function readBare(text: string, key: string, parent: string): string | number | boolean | null {
  const first = text.charAt(0);
  if ((first >= '0' && first <= '9') || first === '-') {
    const number = Number(text);
    return Number.isFinite(number) && `${number}` === text ? number : text;
  }
  if (text.length > LONGEST_WORD) return text;
  const word = WORDS.get(text);
  return word === undefined ? (oddBoolean(text, key, parent) ?? text) : word;
}
