import { createHash, randomBytes, randomInt } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { Table } from '../../platform/store.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Device } from '../../protocol/host.ts';
import { printable } from '../../protocol/text.ts';

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;

/** A link lasts until it is used or this long. A credential lasts this long after it was last used. */
export const LIFE_MS = { link: DAY_MS, pairing: 5 * MINUTE_MS, credential: 30 * DAY_MS };

export interface Subscription {
  endpoint: string;
  keys: { p256dh: string; auth: string };
}

export interface StoredSecret extends Pick<Device, 'rights'> {
  /** Only a hash is stored, so that the store does not let anyone in. */
  hash: string;
  /** Of a pairing's short code, which stands for its token. */
  codeHash?: string | undefined;
  kind: keyof typeof LIFE_MS;
  expires: number;
  issuedAt: number;
  name: string | undefined;
  push?: Subscription | undefined;
}

const hashOf = (secret: string) => createHash('sha256').update(secret).digest('hex');
const isLive = ({ kind, expires }: StoredSecret, wanted: StoredSecret['kind']) =>
  kind === wanted && expires > Date.now();
const idOf = ({ hash }: StoredSecret) => hash.slice(0, 8);

/** None looks like another. Eight make 39 bits, against ten guesses a minute for five minutes. */
const CODE_LETTERS = '23456789ABCDEFGHJKMNPQRSTVWXYZ';

/** As in `K7PX-4M2Q`. */
export function newPairingCode(): string {
  const half = () => Array.from({ length: 4 }, () => CODE_LETTERS[randomInt(CODE_LETTERS.length)]).join('');
  return `${half()}-${half()}`;
}

const hashOfCode = (code: string) => hashOf(code.replaceAll('-', '').toUpperCase());

function nameFrom(userAgent: string): string {
  const system = /iPhone|iPad|Android|Mac|Windows|Linux/.exec(userAgent.replace(/Linux; (?=Android)/, ''))?.[0];
  const browser = ['Firefox', 'Edg', 'Chrome', 'Safari'].find((name) => userAgent.includes(`${name}/`));
  return browser
    ? `${browser.replace('Edg', 'Edge')}${system ? ` on ${system}` : ''}`
    : printable(userAgent).slice(0, 60) || 'A device';
}

const deviceOf = (secret: StoredSecret): Device => ({
  id: idOf(secret),
  name: secret.name ?? '',
  rights: secret.rights,
  push: secret.push !== undefined,
  pairedAt: new Date(secret.issuedAt).toISOString(),
  lastSeenAt: new Date(secret.expires - LIFE_MS.credential).toISOString(),
});

/** Sign-in links, and the credentials that devices get for them. */
export class Devices extends EventEmitter<{ revoked: [id: string] }> {
  constructor(private readonly table: Table<StoredSecret>) {
    super();
    this.setMaxListeners(0);
  }

  get all(): Device[] {
    return this.#credentials.map(deviceOf);
  }

  get subscriptions(): { device: string; subscription: Subscription }[] {
    return this.#credentials.flatMap((secret) =>
      secret.push ? { device: idOf(secret), subscription: secret.push } : [],
    );
  }

  issue(kind: StoredSecret['kind'], { rights, name }: Pick<StoredSecret, 'rights' | 'name'>, code?: string): string {
    for (const { hash, expires } of this.table.all()) if (expires < Date.now()) this.table.put(hash, null);
    const secret = randomBytes(24).toString('base64url');
    const [hash, issuedAt] = [hashOf(secret), Date.now()];
    this.table.put(hash, {
      hash,
      codeHash: code && hashOfCode(code),
      kind,
      rights,
      name,
      issuedAt,
      expires: issuedAt + LIFE_MS[kind],
    });
    return secret;
  }

  /** Uses up a link's token or its code, and gives a credential. Null if the token is not good. */
  redeem(token: string, kind: 'link' | 'pairing', userAgent: string): string | null {
    const codeHash = hashOfCode(token);
    const link =
      this.#find(token, kind) ?? this.table.all().find((each) => each.codeHash === codeHash && isLive(each, kind));
    if (!link) return null;
    this.table.put(link.hash, null);
    return this.issue('credential', { rights: link.rights, name: link.name ?? nameFrom(userAgent) });
  }

  accepts(credential: string): Device | undefined {
    const found = this.#find(credential, 'credential');
    if (found) this.table.putOrRetry(found.hash, { ...found, expires: Date.now() + LIFE_MS.credential });
    return found && deviceOf(found);
  }

  revoke(reference: string): void {
    const wanted = reference.trim().toLowerCase();
    const [device, other] = this.#credentials.filter((secret) =>
      [idOf(secret), secret.name?.toLowerCase()].includes(wanted),
    );
    if (other) throw new PaddockError('invalid', `Several devices are called "${reference}". Give its id.`);
    if (!device)
      throw new PaddockError('not-found', `There is no device "${reference}". \`paddock device ls\` lists them.`);
    this.table.put(device.hash, null);
    this.emit('revoked', idOf(device));
  }

  setPush(id: string, push: Subscription | undefined): void {
    const device = this.#credentials.find((secret) => idOf(secret) === id);
    if (device) this.table.put(device.hash, { ...device, push });
  }

  get #credentials(): StoredSecret[] {
    return this.table.all().filter((secret) => isLive(secret, 'credential'));
  }

  #find(secret: string, kind: StoredSecret['kind']): StoredSecret | undefined {
    const found = this.table.get(hashOf(secret));
    return found && isLive(found, kind) ? found : undefined;
  }
}
