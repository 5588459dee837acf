import { editJsonText } from '../chat/index.ts';
import { ALL_PII_TYPES, findPii, isEmbeddedFile, mapEntries } from '../text/pii/index.ts';
import { isJsonObject, type JsonObject } from '../toolkit/rows/json-values.ts';
import { ID_KEY, isStructuralValue, LINK_KEY } from '../toolkit/rules/row-masker.ts';
import type { NameFinder, NameSpan } from './name-finder.ts';

/** Tool schemas and function names are not masked, because tool calls refer to them. */
const SCHEMA_KEYS = new Set(['tools', 'functions']);
/** Matches identifiers and URLs. */
const ASCII_WORD = /^[!-~]+$/;
/** A lowercase key is a field name, not a person's name. */
const FIELD_NAME = /^[a-z\d_$-]*$/;
/** Such as `get_weather` or `userName`. */
const IDENTIFIER = /^[a-z][a-z\d]*[_A-Z]\w*$/;

/** The cache size. System prompts and JSON keys repeat across rows. */
const MAX_CACHED_CHARS = 4_000_000;

/** Replaces named entities with their type in every string of a row, except where a PII pattern matches. */
export class NameMasker {
  readonly #finder: NameFinder;
  readonly #spanCache = new Map<string, NameSpan[]>();
  #cachedChars = 0;

  constructor(finder: NameFinder) {
    this.#finder = finder;
  }

  /** Edits `rows` in place, and returns the entity types found in each. */
  async maskRows(rows: JsonObject[], onProgress: (fraction: number) => void): Promise<Set<string>[]> {
    if (this.#cachedChars > MAX_CACHED_CHARS) {
      this.#spanCache.clear();
      this.#cachedChars = 0;
    }
    const uncachedTexts = new Set<string>();
    for (const row of rows)
      editRow(row, (text) => {
        if (!this.#spanCache.has(text)) uncachedTexts.add(text);
        return text;
      });
    const texts = [...uncachedTexts];
    (await this.#finder.findNames(texts, onProgress)).forEach((spans, index) => {
      this.#spanCache.set(texts[index], subtractPatternMatches(texts[index], spans));
      this.#cachedChars += texts[index].length;
    });

    return rows.map((row) => {
      const foundTypes = new Set<string>();
      editRow(row, (text) => {
        let masked = '';
        let copiedLength = 0;
        for (const { type, start, end } of this.#spanCache.get(text) ?? []) {
          foundTypes.add(type);
          masked += `${text.slice(copiedLength, start)}[${type}]`;
          copiedLength = end;
        }
        return masked + text.slice(copiedLength);
      });
      return foundTypes;
    });
  }
}

type Edit = (text: string) => string;

/** Top-level keys are not edited, so that all rows keep the same columns. */
function editRow(row: JsonObject, edit: Edit): void {
  const editPart: Edit = (part) => (IDENTIFIER.test(part) ? part : edit(part));
  for (const key of Object.keys(row)) row[key] = editValue(row[key], key, editPart);
}

function editValue(value: unknown, key: string, edit: Edit): unknown {
  if (Array.isArray(value)) return value.map((item) => editValue(item, key, edit));
  if (typeof value === 'string') return isNonProseValue(key, value) ? value : editJsonText(value, edit);
  if (!isJsonObject(value) || SCHEMA_KEYS.has(key)) return value;
  const isCall = key === 'function' || key === 'function_call';
  return mapEntries(value, (name, inner) => [
    FIELD_NAME.test(name) ? name : edit(name),
    isCall && name === 'name' ? inner : editValue(inner, name, edit),
  ]);
}

function isNonProseValue(key: string, value: string): boolean {
  if (SCHEMA_KEYS.has(key)) return /^\s*[[{]/.test(value);
  if (isStructuralValue(key, value) || isEmbeddedFile(value, key)) return true;
  return (ID_KEY.test(key) || LINK_KEY.test(key)) && ASCII_WORD.test(value);
}

/** Masking the "Ann" of `Ann.Lee@example.com` would stop the email pattern from matching and leak the rest. */
function subtractPatternMatches(text: string, names: NameSpan[]): NameSpan[] {
  const patterns = names.length > 0 ? findPii(text, ALL_PII_TYPES) : [];
  const spans: NameSpan[] = [];
  const addSpan = ({ type }: NameSpan, from: number, to: number): void => {
    const part = text.slice(from, to);
    const start = to - part.trimStart().length;
    if (/\p{L}/u.test(part)) spans.push({ type, start, end: start + part.trim().length });
  };
  let patternIndex = 0;
  for (const name of names) {
    while (patterns[patternIndex]?.end <= name.start) patternIndex++;
    let from = name.start;
    for (let index = patternIndex; patterns[index]?.start < name.end; index++) {
      addSpan(name, from, patterns[index].start);
      from = patterns[index].end;
    }
    addSpan(name, from, name.end);
  }
  return spans;
}
