import { stripLinks } from '../text/markdown/strip-links.ts';
import { ParsedText } from '../text/parsed-text.ts';
import { defineStage } from './support/stage-definition.ts';
import type { TextRecord } from './support/text-record.ts';

const FIRST_ERROR_STATUS = 400;
/** A longer page is content that a misconfigured server sent with an error status. */
const MIN_CONTENT_WORDS = 300;

/** Whether a crawled page has an error status and little text. Link targets are not counted as words. */
export const isHttpError = ({ httpStatus, content }: Pick<TextRecord, 'httpStatus' | 'content'>): boolean =>
  httpStatus >= FIRST_ERROR_STATUS &&
  typeof content === 'object' &&
  new ParsedText(stripLinks(content.parsedText)).wordCount < MIN_CONTENT_WORDS;

/** Rejects error responses, whatever `quality` is set to. They are not charged. */
export const httpErrorStage = defineStage({
  name: 'http-error',
  version: 1,
  section: 'reading',
  options: {},

  async createProcessor() {
    return (document) => (isHttpError(document) ? { rejectReason: 'HTTP_ERROR' } : undefined);
  },
});
