import { posix } from 'node:path';
import { text } from 'node:stream/consumers';
import { CleanerError } from '../../core/errors.ts';
import { parseJsonText } from '../../util/json.ts';
import { type Download, HttpStatusError, startDownload } from './download.ts';
import type { FileEntry, FileSystem } from './file-system.ts';
import { createRequestOptions, type Hub, MAX_LISTING_BYTES, resolveHubEndpoint } from './hub-client.ts';

const HUB_LOCATION =
  /^hf:\/\/datasets\/([\w-][\w.-]*\/[\w-][\w.-]*)(?:@(refs\/(?:convert|pr)\/\w+|[^/]+))?(?:\/(.*))?$/i;

interface HubPath {
  dataset: string;
  /** URL-encoded. */
  revision: string;
  path: string;
}

interface TreeEntry {
  type: string;
  path: string;
  size: number;
  oid: string;
}

function parseHubLocation(location: string): HubPath {
  const [, dataset, revision = 'main', path = ''] = HUB_LOCATION.exec(location) ?? [];
  if (!dataset) throw new CleanerError('INVALID_INPUT', 'a Hub location is hf://datasets/OWNER/NAME[@REVISION]/PATH');
  // `~parquet` is DuckDB's name for the branch that holds the Hub's Parquet export.
  const branch = revision === '~parquet' ? 'refs/convert/parquet' : revision.replace(/%2F/gi, '/');
  return { dataset, revision: encodeURIComponent(branch), path: path.replace(/\/$/, '') };
}

const encodePath = (path: string): string => (path ? `/${path.split('/').map(encodeURIComponent).join('/')}` : '');

/** The files of dataset repositories, at `HF_ENDPOINT` and with `HF_TOKEN`. */
export function createHubFileSystem(signal: AbortSignal | undefined): FileSystem {
  const hub: Hub = { endpoint: resolveHubEndpoint(undefined), token: process.env.HF_TOKEN };

  /** Returns paths relative to the listed directory. */
  async function listTree({ dataset, revision, path }: HubPath, isRecursive: boolean): Promise<FileEntry[]> {
    const treeUrl = `${hub.endpoint}/api/datasets/${dataset}/tree/${revision}${encodePath(path)}`;
    const files: FileEntry[] = [];
    for (let query: string | undefined = `?recursive=${isRecursive}`; query !== undefined;) {
      const options = { ...createRequestOptions(hub, treeUrl), maxBytes: MAX_LISTING_BYTES, signal };
      await using page: Download = await startDownload(treeUrl + query, options).catch((error) => {
        if (!(error instanceof HttpStatusError) || ![401, 403, 404].includes(error.status)) throw error;
        const advice = 'Check its name, revision and path. A private or gated dataset needs HF_TOKEN.';
        throw new CleanerError('SOURCE_NOT_FOUND', `The Hub lists no such files of ${dataset}. ${advice}`);
      });
      const entries = parseJsonText(await text(page.bytes));
      if (!Array.isArray(entries))
        throw new CleanerError('DOWNLOAD_FAILED', "the Hub's file listing is not a JSON array");
      for (const entry of entries as TreeEntry[]) {
        if (entry.type !== 'file') continue;
        files.push({ path: entry.path.slice(path ? path.length + 1 : 0), size: entry.size, version: entry.oid });
      }
      // Only the query is taken, because a mirror's link may name the public Hub.
      query = /<[^<>?]*(\?[^<>]*)>;\s*rel="next"/.exec(page.linkHeader ?? '')?.[1];
    }
    return files;
  }

  return {
    async statFile(location) {
      const { path, ...repository } = parseHubLocation(location);
      if (path === '') return undefined;
      const siblings = await listTree({ ...repository, path: posix.parse(path).dir }, false);
      return siblings.find((file) => file.path === posix.basename(path));
    },
    listFiles: async (root, maxDepth) => ({
      files: await listTree(parseHubLocation(root), maxDepth > 1),
      unlistedPaths: [],
    }),
    openFile: (location) =>
      async function* readBytes() {
        const { dataset, revision, path } = parseHubLocation(location);
        const url = `${hub.endpoint}/datasets/${dataset}/resolve/${revision}${encodePath(path)}`;
        await using download = await startDownload(url, { ...createRequestOptions(hub, url), signal });
        yield* download.bytes;
      },
  };
}
