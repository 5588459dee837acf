import { CleanerError } from '../../core/errors.ts';
import { isUrl } from '../../io/locations.ts';
import { createImportErrorHandler, type StoreOptions, type VectorStore } from './vector-store.ts';

export async function openVectorStore(target: string, options: StoreOptions): Promise<VectorStore> {
  if (/^postgres(?:ql)?:\/\//i.test(target)) {
    const { PostgresStore } = await import('./postgres.ts').catch(createImportErrorHandler('PostgreSQL', 'pg'));
    return PostgresStore.open(target, options);
  }
  if (!target || isUrl(target))
    throw new CleanerError('INVALID_INPUT', 'to: must be a local directory or a postgres:// URL');
  const { LanceStore } = await import('./lancedb.ts').catch(
    createImportErrorHandler('LanceDB', '@lancedb/lancedb apache-arrow'),
  );
  return LanceStore.open(target, options);
}
