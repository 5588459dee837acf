import ipaddr from 'ipaddr.js';

/** The only IPv6 range allocated to the public internet. */
const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR('2000::/3');
/** Azure's platform services answer at this address, which lies in public space. */
const AZURE_HOST = '168.63.129.16';

/** False for loopback, private, link-local, metadata and reserved addresses, and IPv6 forms that embed IPv4. */
export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.parse(address);
  if (parsed.range() !== 'unicast') return false;
  return parsed instanceof ipaddr.IPv6 ? parsed.match(GLOBAL_UNICAST) : parsed.toString() !== AZURE_HOST;
}
