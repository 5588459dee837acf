export type ErrorCode =
  | 'INVALID_INPUT'
  | 'SOURCE_NOT_FOUND'
  | 'SOURCE_PARSE_ERROR'
  | 'FIELD_MISSING'
  | 'DOWNLOAD_FAILED'
  | 'FILE_TOO_LARGE'
  | 'UNSUPPORTED_FORMAT'
  | 'BLOCKED_DESTINATION'
  | 'OUTPUT_FAILED'
  | 'RUN_CHANGED'
  | 'INVALID_MANIFEST'
  | 'INVALID_INDEX'
  | 'STORE_CONFLICT'
  | 'MISSING_DEPENDENCY'
  | 'MODEL_UNAVAILABLE'
  | 'QUEUE_FAILED'
  | 'STAGE_FAILED';

/** A failure that the user can act on. Its message is logged, so it never holds record content or a URL. */
export class CleanerError extends Error {
  override readonly name = 'CleanerError';
  readonly code: ErrorCode;
  /** The message without its code. */
  readonly detail: string;

  constructor(code: ErrorCode, detail: string, options?: ErrorOptions) {
    super(`${code}: ${detail}`, options);
    this.code = code;
    this.detail = detail;
  }
}
