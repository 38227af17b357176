/**
 * A part of a file that is parsed alone, as kubectl does it. The parser's events take many times the space of the
 * text, and this way only those of one object are alive at a time.
 */
export interface Section {
  readonly start: number;
  readonly end: number;
}

function endOfString(text: string, start: number): number {
  for (let offset = start + 1; offset < text.length; offset++) {
    if (text[offset] === '\\') offset++;
    else if (text[offset] === '"') return offset;
  }
  return text.length;
}

/** The values of a stream such as `jq` prints. Undefined if anything but white space lies between them. */
function jsonSections(text: string): Section[] | undefined {
  const sections: Section[] = [];
  let [depth, start] = [0, 0];
  for (let offset = 0; offset < text.length; offset++) {
    const sign = text.charAt(offset);
    if (sign <= ' ') continue;
    if (sign === '{' || sign === '[') {
      if (depth++ === 0) start = offset;
    } else if (depth === 0) return undefined;
    else if (sign === '"') offset = endOfString(text, offset);
    else if ((sign === '}' || sign === ']') && --depth === 0) sections.push({ start, end: offset + 1 });
  }
  return depth === 0 ? sections : undefined;
}

function yamlSections(text: string): Section[] {
  const sections: Section[] = [];
  let start = 0;
  for (let index = text.indexOf('---', 1); index >= 0; index = text.indexOf('---', index + 3)) {
    if (text[index - 1] !== '\n' || /\S/.test(text.charAt(index + 3))) continue;
    sections.push({ start, end: index });
    start = index;
  }
  sections.push({ start, end: text.length });
  return sections;
}

export function sectionsOf(text: string): Section[] {
  return (/^\s*[[{]\s*["[{]/.test(text) ? jsonSections(text) : undefined) ?? yamlSections(text);
}

/** A directive belongs to the next section, and says nothing that matters here, so it becomes a comment. */
export function textOf(text: string, { start, end }: Section): string {
  const part = text.slice(start, end);
  return part.includes('%') ? part.replace(/^%(?=(?:YAML|TAG)\s)/gm, '#') : part;
}
