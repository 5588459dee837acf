import { type Conversation, editJsonText, getSegments } from '../../chat/index.ts';
import { isEmbeddedFile } from '../../text/pii/index.ts';
import { isJsonObject, type JsonObject } from '../rows/json-values.ts';
import type { Pattern, RegexPattern, Scope } from './forbidden-patterns.ts';
import { isStructuralValue, RowMasker } from './row-masker.ts';
import { API_FLAG, findTextFlags } from './text-flags.ts';

export const REDACTED = '[REDACTED]';

/** Replaces the matches of a set of patterns, one row at a time. */
export class PatternRedactor {
  /** The names of the patterns found in the latest row. */
  readonly matchedPatterns = new Set<string>();
  readonly #regexes: RegexPattern[];
  readonly #piiMasker: RowMasker | undefined;
  readonly #answerPatterns: RegexPattern[];
  readonly #otherTurnPatterns: RegexPattern[];
  readonly #rowPatterns: RegexPattern[];

  constructor(patterns: Pattern[]) {
    this.#regexes = patterns.filter((pattern) => 'regex' in pattern);
    const piiPatterns = patterns.filter((pattern) => 'piiType' in pattern);
    const piiTypes = [...new Set(piiPatterns.map(({ piiType }) => piiType))];
    if (piiTypes.length > 0) {
      this.#piiMasker = new RowMasker(piiTypes, (span) => {
        for (const { name, piiType, secretKind = span.secretKind } of piiPatterns) {
          if (piiType === span.type && secretKind === span.secretKind) this.matchedPatterns.add(name);
        }
        return REDACTED;
      });
    }
    const filterByScope = (...scopes: Scope[]): RegexPattern[] =>
      this.#regexes.filter(({ scope }) => scopes.includes(scope));
    this.#answerPatterns = filterByScope('code', 'content');
    this.#otherTurnPatterns = filterByScope('content');
    this.#rowPatterns = filterByScope('full');
  }

  /** Returns the row with each match replaced. May mutate `row`. */
  redact(row: JsonObject, conversation: Conversation | undefined): JsonObject {
    this.matchedPatterns.clear();
    if (conversation && this.#answerPatterns.length > 0) {
      for (const segment of getSegments(conversation)) {
        const patterns = segment.turn?.role === 'assistant' ? this.#answerPatterns : this.#otherTurnPatterns;
        if (patterns.length > 0) segment.edit((text) => this.#replace(text, patterns));
      }
    }
    // A row of an unknown shape has no turns, so every pattern applies to all its strings.
    const patterns = conversation ? this.#rowPatterns : this.#regexes;
    if (patterns.length > 0) this.#redactStrings(row, patterns);
    return this.#piiMasker?.maskRow(row) ?? row;
  }

  #redactStrings(container: JsonObject, patterns: RegexPattern[]): void {
    for (const key of Object.keys(container)) {
      const value = container[key];
      if (Array.isArray(value) || isJsonObject(value)) this.#redactStrings(value as JsonObject, patterns);
      else if (typeof value === 'string' && !isStructuralValue(key, value) && !isEmbeddedFile(value, key)) {
        // JSON in a string, such as tool arguments, is edited value by value, so that it stays valid.
        container[key] = editJsonText(value, (part) => this.#replace(part, patterns));
      }
    }
  }

  #replace(text: string, patterns: RegexPattern[]): string {
    let result = text;
    let mayHaveApi: boolean | undefined;
    for (const { name, regex, isApi } of patterns) {
      if (isApi) mayHaveApi ??= findTextFlags(text, API_FLAG) !== 0;
      if ((isApi && !mayHaveApi) || result.search(regex) === -1) continue;
      result = result.replace(regex, (match) => {
        if (match === '') return '';
        this.matchedPatterns.add(name);
        return REDACTED;
      });
    }
    return result;
  }
}
