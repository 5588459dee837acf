import { Actor, log } from 'apify';
import { ApiClient, apiPath, getStatusCode, retryRequest, wrapError } from './api-client.ts';
import { createApiStore } from './api-store.ts';
import { DatasetSource } from './dataset-source.ts';
import { appendRows } from './dataset-writer.ts';
import { AccessDeniedError, type Platform, type Pricing } from './platform.ts';

interface EventPrice {
  eventPriceUsd?: number;
  eventTieredPricingUsd?: Record<string, { tieredEventPriceUsd: number }>;
}

interface Run {
  pricingInfo?: { pricingModel: string; pricingPerEvent?: { actorChargeEvents: Record<string, EventPrice> } };
  chargedEventCounts?: Record<string, number>;
  options?: { maxTotalChargeUsd?: number };
}

interface Storage {
  id: string;
  itemCount?: number;
}

/** The user's pricing tier is unknown here. Budgeting with the highest price never exceeds the limit. */
const getEventPrice = ({ eventPriceUsd, eventTieredPricingUsd = {} }: EventPrice): number =>
  eventPriceUsd ?? Math.max(0, ...Object.values(eventTieredPricingUsd).map((tier) => tier.tieredEventPriceUsd));

export function createCloudPlatform(): Platform {
  const api = new ApiClient();
  const env = Actor.getEnv();
  const runId = env.actorRunId as string;
  // A clock that is behind the platform's must not postpone the end of a dataset.
  const startedAt = Math.min(env.startedAt?.getTime() ?? Infinity, performance.timeOrigin);

  async function getPricing(): Promise<Pricing> {
    const { data: run } = await api.requestWithRetry<{ data: Run }>(apiPath`/actor-runs/${runId}`);
    const events =
      run.pricingInfo?.pricingModel === 'PAY_PER_EVENT' ? run.pricingInfo.pricingPerEvent?.actorChargeEvents : {};
    return {
      prices: Object.fromEntries(Object.entries(events ?? {}).map(([name, event]) => [name, getEventPrice(event)])),
      limitUsd: run.options?.maxTotalChargeUsd || Infinity,
      chargedCounts: run.chargedEventCounts ?? {},
    };
  }

  /** Replaces `Actor.openDataset` and `Actor.openKeyValueStore`, which create a missing storage. */
  async function findStorage(kind: string, idOrName: string): Promise<Storage | undefined> {
    const id = idOrName.replace('/', '~');
    let isDenied = false;
    for (const candidate of id.includes('~') ? [id] : [id, `~${id}`]) {
      try {
        return (await api.requestWithRetry<{ data: Storage }>(apiPath`/${kind}/${candidate}`)).data;
      } catch (error) {
        const status = getStatusCode(error);
        if (status === 403) isDenied = true;
        else if (status !== 400 && status !== 404) wrapError('DOWNLOAD_FAILED', 'a storage could not be opened')(error);
      }
    }
    if (isDenied) throw new AccessDeniedError();
  }

  let lastStatus: Promise<unknown> = Promise.resolve();

  return {
    runId,
    isRestartable: true,
    defaultStore: createApiStore(api, env.defaultKeyValueStoreId as string),
    resultsHint: undefined,
    appendRows: (rows, offset, mayBeCommitted) =>
      appendRows(api, env.defaultDatasetId as string, rows, offset, mayBeCommitted),
    getPricing,

    // The SDK times out after one second, and its retry of a progress message can overwrite the terminal one.
    async setStatus(statusMessage, isStatusMessageTerminal) {
      const update = (): Promise<unknown> =>
        api.requestOnce(apiPath`/actor-runs/${runId}`, {
          method: 'PUT',
          data: { statusMessage, isStatusMessageTerminal },
        });
      lastStatus = lastStatus
        .then(() => (isStatusMessageTerminal ? retryRequest(update) : update()))
        .catch(() => log.debug('The status message could not be set.'));
      await lastStatus;
    },

    async openDataset(id) {
      const dataset = await findStorage('datasets', id);
      return dataset && ((fields) => new DatasetSource(api, dataset, startedAt, fields));
    },

    async findStore(idOrName) {
      const store = await findStorage('key-value-stores', idOrName);
      return store && createApiStore(api, store.id);
    },

    async findOrCreateStore(name) {
      const { data } = await api
        .requestWithRetry<{ data: Storage }>('/key-value-stores', { method: 'POST', params: { name } })
        .catch((error) => {
          if (getStatusCode(error) === 403) throw new AccessDeniedError();
          return wrapError('OUTPUT_FAILED', `the store ${name} could not be opened for writing`)(error);
        });
      return createApiStore(api, data.id);
    },

    // The idempotency key prevents a double charge for three minutes. After that, `chargedEventCounts` does.
    charge: (eventName, from, to, mayBeCommitted) =>
      retryRequest(async (isRetry) => {
        if ((mayBeCommitted || isRetry) && (await getPricing()).chargedCounts[eventName] >= to) return;
        const headers = { 'idempotency-key': `${runId}-${eventName}-${from}-${to}` };
        await api.requestOnce(apiPath`/actor-runs/${runId}/charge`, {
          method: 'POST',
          headers,
          data: { eventName, count: to - from },
        });
      }).catch(wrapError('OUTPUT_FAILED', 'the run could not be charged')),
  };
}
