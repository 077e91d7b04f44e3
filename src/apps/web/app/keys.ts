import type { Client } from '../../../client/client.ts';

const hostNames = new WeakMap<Client, string>();

export const nameClient = (client: Client, host: string): void => void hostNames.set(client, host);

/** Ids and paths are unique only within one host. What the window or the browser keeps for one goes under this. */
export const keyOf = (host: string | null | undefined, id: string): string =>
  host ? `${host.toLowerCase()}/${id}` : id;

export const keyOn = (client: Client, id: string): string => keyOf(hostNames.get(client), id);
