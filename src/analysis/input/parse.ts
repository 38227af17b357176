import type { PropPath } from '../../diagnostics/rule.js';
import { parseLikeGo } from '../../tree/yaml-syntax.js';
import { CONFLICT_MARKER, YamlProblem, YamlText } from '../../tree/yaml-text.js';
import { getOrAdd } from '../../util/collections.js';
import { withCause } from './causes.js';
import { GraveProblem } from './errors.js';
import { ALIAS_ALLOWANCE, ALIAS_FACTOR, checkMemoryFor } from './limits.js';
import { candidatesIn, identityOf, type Candidate, type Identity } from './objects.js';
import { Outline, type Place } from './outline.js';
import { sectionsOf, textOf, type Section } from './sections.js';
import { templatedField, templateProblem } from './templates.js';
import { buildValues, type AliasBudget } from './values.js';

/** A map at the top of a document or in a list there. Only one with an identity is a Kubernetes object. */
export interface Entry extends Candidate {
  readonly identity: Identity | undefined;
  readonly section: Section;
  /** Its document, among those of the section. */
  readonly document: number;
}

/** Reports come in the order of their objects, or go back and forth between a few. */
const OUTLINES_KEPT = 8;

/** What a text holds, whichever files have it. */
export class ParsedText {
  /** Empty if there is a problem. */
  readonly entries: Entry[] = [];
  readonly problem: YamlProblem | undefined;
  private readonly source: YamlText;

  constructor(
    readonly text: string,
    private readonly outlines: Map<Section, Outline>,
  ) {
    this.source = new YamlText(text);
    this.problem = this.conflict() ?? this.read();
    if (this.problem) this.entries = [];
  }

  placeOf({ section, document, at }: Entry, field: PropPath = []): Place {
    const outline = this.outlines.get(section) ?? new Outline(textOf(this.text, section));
    this.outlines.delete(section);
    this.outlines.set(section, outline);
    const [oldest] = this.outlines.keys();
    if (oldest && this.outlines.size > OUTLINES_KEPT) this.outlines.delete(oldest);
    return this.inFile(section, outline.placeOf(document, [...at, ...field]));
  }

  private inFile(section: Section, { line, column }: Place): Place {
    const start = this.source.placeAt(section.start);
    return { line: start.line + line - 1, column: line === 1 ? start.column + column - 1 : column };
  }

  private conflict(): YamlProblem | undefined {
    const found = CONFLICT_MARKER.exec(this.text);
    if (!found) return undefined;
    const hint = 'Resolve the conflict, and remove the marker lines.';
    return new GraveProblem('This is a merge conflict marker.', hint, this.source.lineAt(found.index), 1);
  }

  private read(): YamlProblem | undefined {
    const budget = { left: ALIAS_ALLOWANCE + ALIAS_FACTOR * this.text.length };
    for (const section of sectionsOf(this.text)) {
      const problem = this.readSection(section, budget);
      if (problem) return problem;
    }
    return undefined;
  }

  private readSection(section: Section, budget: AliasBudget): YamlProblem | undefined {
    const text = textOf(this.text, section);
    let documents: unknown[];
    try {
      checkMemoryFor(text);
      const { source, events } = parseLikeGo(new YamlText(text));
      documents = buildValues(source, events, budget);
    } catch (error) {
      if (!(error instanceof YamlProblem)) throw error;
      const problem = withCause(text, error);
      const { line, column } = this.inFile(section, problem);
      return Object.assign(problem, { line, column });
    }
    const hasBraces = text.includes('{{');
    for (const [document, value] of documents.entries()) {
      for (const { body, at } of candidatesIn(value)) {
        const entry = { body, at, identity: identityOf(body), section, document };
        const field = hasBraces ? templatedField(body) : undefined;
        if (field) return templateProblem(this.placeOf(entry, field));
        this.entries.push(entry);
      }
    }
    return undefined;
  }
}

/** Parses each text once, so that the same file in two clusters or two commits gives the very same bodies. */
export class ParseCache {
  private readonly texts = new Map<string, ParsedText>();
  private readonly outlines = new Map<Section, Outline>();

  parse(text: string): ParsedText {
    return getOrAdd(this.texts, text, () => new ParsedText(text, this.outlines));
  }
}
