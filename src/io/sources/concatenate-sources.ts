import { CleanerError } from '../../core/errors.ts';
import type { Source } from '../../core/source.ts';

/** Reads `sources` one after another, and owns them. Lines are numbered per source, so during a read `ref` is that of the current source. */
export function concatenateSources(ref: string, sources: Source[]): Source {
  let index = 0;
  let isReading = false;
  return {
    get ref() {
      return isReading ? sources[index].ref : ref;
    },
    get warnings() {
      return sources.flatMap((source) => source.warnings ?? []);
    },
    get isIncomplete() {
      return sources.some((source) => source.isIncomplete);
    },
    getProgress: () => (index + (sources[index].getProgress?.() ?? 0)) / sources.length,
    async *readRows() {
      for (const [sourceIndex, source] of sources.entries()) {
        index = sourceIndex;
        isReading = true;
        try {
          yield* source.readRows();
        } catch (error) {
          throw error instanceof CleanerError ? new CleanerError(error.code, `${source.ref}: ${error.detail}`) : error;
        } finally {
          isReading = false;
        }
      }
    },
    async [Symbol.asyncDispose]() {
      for (const source of sources) await source[Symbol.asyncDispose]();
    },
  };
}
