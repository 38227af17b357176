/** What a terminal acts on instead of showing, and the marks that make text read in another order than it runs. */
const UNPRINTABLE = /[\p{Control}\p{Bidi_Control}\p{Surrogate}\u2028\u2029]/gu;

/** Escapes in the way of JSON, so that JSON text stays valid. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
