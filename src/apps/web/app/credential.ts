import { signIn } from '../../../client/browser.ts';
import { hasCode, messageOf } from '../../../protocol/errors.ts';

// Not a cookie: a browser would send that to every port of this host, and so to every dev server.
const KEY = 'paddock.credential';

export const storedCredential = (): string | null => localStorage.getItem(KEY);

/** Trades a link's token for a credential and keeps it. Gives the reason if that fails. */
export async function redeem(token: string): Promise<string | null> {
  try {
    localStorage.setItem(KEY, await signIn(token));
    return null;
  } catch (error) {
    return hasCode(error, 'unauthorized', 'limit') ? messageOf(error) : 'The server did not answer.';
  }
}
