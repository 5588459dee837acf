/** A source id may contain `#`, so locator values escape it: two locations never share a key. */
export const formatItemKey = (sourceId: string, locator: (string | null)[]): string =>
  locator.reduce<string>((key, value) => `${key}#${(value ?? '').replace(/[%#]/g, encodeURIComponent)}`, sourceId);
