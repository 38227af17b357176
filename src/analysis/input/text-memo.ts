/** Texts that repeat lie close together, so starting afresh loses little and keeps the table quick. */
const MOST_REMEMBERED = 50_000;

const RECENT_SLOTS = 4096;

interface Remembered<Value> {
  readonly text: string;
  readonly value: Value;
}

function slotOf(text: string): number {
  const { length } = text;
  const sample =
    31 * (31 * text.charCodeAt(0) + text.charCodeAt(length >> 1)) + text.charCodeAt(Math.max(0, length - 2));
  return (131 * sample + 17 * length) & (RECENT_SLOTS - 1);
}

/**
 * A map by text that may forget. Comparing two texts is several times quicker than hashing one, so the last entry of
 * the same length and with the same few characters is tried first.
 */
export class TextMemo<Value> {
  private readonly all = new Map<string, Remembered<Value>>();
  private readonly recent = new Array<Remembered<Value> | undefined>(RECENT_SLOTS).fill(undefined);

  get(text: string): Value | undefined {
    const slot = slotOf(text);
    const likely = this.recent[slot];
    if (likely?.text === text) return likely.value;
    const found = this.all.get(text);
    if (found) this.recent[slot] = found;
    return found?.value;
  }

  set(text: string, value: Value): void {
    if (this.all.size >= MOST_REMEMBERED) this.all.clear();
    this.all.set(text, (this.recent[slotOf(text)] = { text, value }));
  }
}
