// A lease on an S3 prefix: an object that is created and renewed by conditional writes.
import { CleanerError } from '../../core/errors.ts';
import { getS3Status, parseS3Location, type S3Connection } from '../s3-client.ts';
import { isDeadLocalProcess, PROCESS_ID } from '../temp-directory.ts';

/** The lock of a killed process on another machine expires after this time without a renewal. */
const LEASE_MS = 120_000;
const RENEWAL_INTERVAL_MS = 20_000;
/** A failed condition, a concurrent conditional write, and an `If-Match` on a deleted object. */
const CONFLICT_STATUSES: unknown[] = [412, 409, 404];
const NOT_IMPLEMENTED_STATUS = 501;

interface StoredLock {
  owner: string;
  etag: string | undefined;
  isExpired: boolean;
}

export class S3Lock implements AsyncDisposable {
  readonly #connection: S3Connection;
  readonly #object: { Bucket: string; Key: string };
  readonly #owner = `${PROCESS_ID} ${crypto.randomUUID()}`;
  #renewalTimer: NodeJS.Timeout | undefined;
  #lastRenewal: Promise<unknown> = Promise.resolve();

  private constructor(connection: S3Connection, location: string) {
    this.#connection = connection;
    this.#object = parseS3Location(location);
  }

  /** Returns undefined if another run holds the lock object at `location`. */
  static async acquire(connection: S3Connection, location: string): Promise<S3Lock | undefined> {
    const lock = new S3Lock(connection, location);
    const stored = await lock.#read();
    if (stored && !stored.isExpired && !isDeadLocalProcess(stored.owner.split(' ')[0])) return undefined;
    if (!(await lock.#write(stored))) return undefined;
    // A failed renewal is repeated, and `renew` before a commit reports a lost lock.
    lock.#renewalTimer = setInterval(() => lock.renew().catch(() => {}), RENEWAL_INTERVAL_MS).unref();
    return lock;
  }

  /** Throws OUTPUT_FAILED if another run has taken the lock. */
  renew(): Promise<void> {
    const renewal = this.#lastRenewal.then(async () => {
      const stored = await this.#read();
      if (stored?.owner !== this.#owner || !(await this.#write(stored)))
        throw new CleanerError('OUTPUT_FAILED', `another run took over or removed the lock ${this.#object.Key}`);
    });
    this.#lastRenewal = renewal.catch(() => {});
    return renewal;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const { sdk, client } = this.#connection;
    clearInterval(this.#renewalTimer);
    await this.#lastRenewal;
    try {
      if ((await this.#read())?.owner === this.#owner) await client.send(new sdk.DeleteObjectCommand(this.#object));
    } catch {
      // The lease expires.
    }
  }

  async #read(): Promise<StoredLock | undefined> {
    const { sdk, client } = this.#connection;
    try {
      const { Body, ETag, LastModified } = await client.send(new sdk.GetObjectCommand(this.#object));
      const [owner] = ((await Body?.transformToString()) ?? '').split('\n');
      const serverTime = Date.now() + client.config.systemClockOffset;
      return { owner, etag: ETag, isExpired: serverTime - Number(LastModified) > LEASE_MS };
    } catch (error) {
      if (getS3Status(error) === 404) return undefined;
      throw error;
    }
  }

  /** Replaces `stored`, and returns false if another run has written the object since it was read. */
  async #write(stored: StoredLock | undefined): Promise<boolean> {
    const { sdk, client } = this.#connection;
    // The time changes the ETag, so that a takeover cannot replace a lock that was renewed meanwhile.
    const request = { ...this.#object, Body: `${this.#owner}\n${new Date().toISOString()}\n` };
    const condition = stored ? { IfMatch: stored.etag } : { IfNoneMatch: '*' };
    try {
      await client.send(new sdk.PutObjectCommand({ ...request, ...condition }));
    } catch (error) {
      // Some S3-compatible servers refuse conditional writes, and others ignore the condition.
      if (getS3Status(error) === NOT_IMPLEMENTED_STATUS) await client.send(new sdk.PutObjectCommand(request));
      else if (!CONFLICT_STATUSES.includes(getS3Status(error))) throw error;
    }
    // This also recognizes a write whose response was lost, and whose retry then failed its condition.
    return (await this.#read())?.owner === this.#owner;
  }
}
