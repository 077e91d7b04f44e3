import { createHash, randomBytes } from 'node:crypto';
import type { Table } from '../../platform/store.ts';

const DAY_MS = 24 * 60 * 60 * 1000;

/** A link lasts until it is used or this long. A credential lasts this long after it was last used. */
const LIFE_MS = { link: DAY_MS, credential: 30 * DAY_MS };

export interface StoredSecret {
  /** Only a hash is stored, so that the store does not let anyone in. */
  hash: string;
  kind: keyof typeof LIFE_MS;
  expires: number;
}

const hashOf = (secret: string) => createHash('sha256').update(secret).digest('hex');

/** Sign-in links, and the credentials that browsers get for them. */
export class Credentials {
  constructor(private readonly table: Table<StoredSecret>) {}

  issue(kind: StoredSecret['kind']): string {
    for (const { hash, expires } of this.table.all()) if (expires < Date.now()) this.table.put(hash, null);
    const secret = randomBytes(24).toString('base64url');
    const hash = hashOf(secret);
    this.table.put(hash, { hash, kind, expires: Date.now() + LIFE_MS[kind] });
    return secret;
  }

  /** Uses up a link's token, and gives a credential. Null if the token is not good. */
  redeem(token: string): string | null {
    const link = this.#find(token, 'link');
    if (!link) return null;
    this.table.put(link.hash, null);
    return this.issue('credential');
  }

  accepts(credential: string): boolean {
    const found = this.#find(credential, 'credential');
    if (found) this.table.keep(found.hash, { ...found, expires: Date.now() + LIFE_MS.credential });
    return found !== undefined;
  }

  #find(secret: string, kind: StoredSecret['kind']): StoredSecret | undefined {
    const found = this.table.get(hashOf(secret));
    return found?.kind === kind && found.expires > Date.now() ? found : undefined;
  }
}
