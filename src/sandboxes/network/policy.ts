import { BlockList, isIP } from 'node:net';
import { HOST_PATTERN, PRESETS } from '../../protocol/network.ts';

export interface Policy {
  /** Every host but this machine. */
  open: boolean;
  allow: string[];
  /** Ports of this machine that nothing allows. */
  never: number[];
  /** Ports of the sandbox that this machine's own loopback leads to. They are fixed at its start. */
  published?: number[];
}

export const NO_NETWORK: Policy = { open: false, allow: [], never: [] };

export interface Destination {
  /** In lower case, and an IPv6 address in brackets. */
  host: string;
  port: number;
}

const USUAL_PORTS = [80, 443];

/** Loopback, and the link-local range in which clouds hand out a machine's credentials. */
const LOCAL = new BlockList();
for (const [address, bits] of [
  ['0.0.0.0', 8],
  ['127.0.0.0', 8],
  ['169.254.0.0', 16],
] as const)
  LOCAL.addSubnet(address, bits);
for (const [address, bits] of [
  ['::', 127],
  ['fe80::', 10],
  ['fd00:ec2::', 32],
] as const)
  LOCAL.addSubnet(address, bits, 'ipv6');

export const bare = (host: string): string => host.replace(/^\[|\]$/g, '');

const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

export const isLocalAddress = (address: string): boolean =>
  isIP(address) !== 0 && LOCAL.check(address, familyOf(address));

/** However either is spelled, as with an IPv4 address inside an IPv6 one. */
function isAmong(addresses: string[], address: string): boolean {
  const list = new BlockList();
  for (const each of addresses) list.addAddress(each, familyOf(each));
  return list.check(address, familyOf(address));
}

const isLoopbackName = (host: string) => ['localhost', '127.0.0.1', '[::1]'].includes(host);

export function destinationOf(address: string): Destination | null {
  const url = URL.canParse(address) ? new URL(address) : null;
  if (!url?.hostname) return null;
  return { host: url.hostname.replace(/\.$/, ''), port: Number(url.port) || (url.protocol === 'https:' ? 443 : 80) };
}

/** As an allow-list would name it. */
export const entryFor = ({ host, port }: Destination): string =>
  USUAL_PORTS.includes(port) ? host : `${host}:${port}`;

function entriesOf({ allow }: Policy): { host: string; ports: number[] }[] {
  return allow
    .flatMap((entry) => (Object.hasOwn(PRESETS, entry.toLowerCase()) ? (PRESETS[entry.toLowerCase()] ?? []) : entry))
    .flatMap((entry) => {
      const [, host, port] = HOST_PATTERN.exec(entry.toLowerCase()) ?? [];
      return host ? { host, ports: port ? [Number(port)] : USUAL_PORTS } : [];
    });
}

function isListed(policy: Policy, { host, port }: Destination): boolean {
  const fits = (listed: string) =>
    listed === host ||
    (listed.startsWith('*.') && host.endsWith(listed.slice(1))) ||
    (isLoopbackName(listed) && isLoopbackName(host));
  return entriesOf(policy).some((entry) => entry.ports.includes(port) && fits(entry.host));
}

/** Whether its name may even be looked up, which would itself carry data out. */
export const mayAsk = (policy: Policy, destination: Destination): boolean =>
  policy.open || isListed(policy, destination);

/**
 * Only an entry in `allow` leads to this machine, and to its loopback only one that says so in as many words.
 * `ownAddresses` are those of its interfaces.
 */
export function mayReach(policy: Policy, destination: Destination, address: string, ownAddresses: string[]): boolean {
  const isAllowed = isListed(policy, destination) && !policy.never.includes(destination.port);
  if (isLocalAddress(address)) return isAllowed && isLoopbackName(destination.host);
  return isAmong(ownAddresses, address) ? isAllowed : mayAsk(policy, destination);
}

/** The ports of this machine that a sandbox finds on its own loopback. */
export const forwardedPorts = (policy: Policy): number[] => [
  ...new Set(entriesOf(policy).flatMap(({ host, ports }) => (isLoopbackName(host) ? ports : []))),
];
