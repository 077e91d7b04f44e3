import { keyOf } from '../../../client/all-hosts.ts';
import type { Client } from '../../../client/client.ts';

const hostNames = new WeakMap<Client, string>();

export const nameClient = (client: Client, host: string): void => void hostNames.set(client, host);

/** What the window or the browser keeps for an id or a path goes under this. */
export const keyOn = (client: Client, id: string): string => keyOf(hostNames.get(client), id);
