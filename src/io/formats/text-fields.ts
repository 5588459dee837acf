/** Field names that mark a JSON object as a record, and a table row as the header. */
export const TEXT_FIELDS = [
  ...['text', 'markdown', 'content', 'body', 'messages', 'conversations', 'system', 'chosen', 'rejected'],
  ...['instruction', 'prompt', 'question', 'input', 'output', 'completion', 'response', 'answer'],
];

/** Returns the top-level field of each dotted path, and each path itself, which may be a literal key. */
export const getTopLevelFields = (paths: readonly string[]): string[] =>
  paths.flatMap((path) => [path, path.split('.')[0]]);
