/** An API request made by the Actor. */
export interface Call {
  kind: 'items' | 'push' | 'read' | 'write' | 'remove' | 'keys' | 'charge' | 'status' | 'run' | 'reboot' | 'storage';
  /** The id or name of the storage or run, and the key of the record. */
  id?: string;
  key?: string;
  query: URLSearchParams;
  /** How many calls of this kind the run has made, this one included. */
  nth: number;
}

/** A fault to inject into a request. A number is the HTTP status of an error response. */
export type Fault =
  | number
  /** The connection breaks before, or after, the request takes effect. */
  | 'lose-request'
  | 'lose-response'
  /** The request takes effect, but the response is 502. */
  | 'fail-after'
  /** Half of the pushed items are stored and the response is 500, or half of the response body is sent. */
  | 'halve'
  /** The process is killed and started again. */
  | 'kill-before'
  | 'kill-after'
  /** Like `kill-after`, but the restart comes after idempotency keys have expired. */
  | 'kill-after-and-wait'
  /** The event is sent, and then the request is served. */
  | 'migrate'
  | 'abort';

/** Creates a `fault` option that injects `fault` into the first call that `matches`. */
export function injectOnce(matches: (call: Call) => boolean, fault: Fault, beforeInjection?: () => void) {
  let isInjected = false;
  return (call: Call) => {
    if (isInjected || !matches(call)) return undefined;
    isInjected = true;
    beforeInjection?.();
    return fault;
  };
}

export const nth = (kind: Call['kind'], number: number) => (call: Call) => call.kind === kind && call.nth === number;

export const isWriteOf = (key: string) => (call: Call) => call.kind === 'write' && call.key === key;
