import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '../protocol/contract/index.ts';
import { hasCode, PaddockError } from '../protocol/errors.ts';
import { PROTOCOL_VERSION } from '../protocol/messages.ts';
import { apiOver, type Connection } from './connection.ts';

/** A killed server is back well within this. */
const RETRY = { tries: 200, everyMs: 50 };

/** A connection that is made when a call needs one, and so again after the server has restarted. */
export class Redialling {
  /** A call that the connection dies under fails with `disconnected`. */
  readonly api = apiOver(async (path, input) => (await this.#connection()).call(path, input));
  /** For calls that may all safely be made twice. */
  readonly insisting = apiOver((path, input) => this.insist(async () => (await this.#connection()).call(path, input)));
  #current: Promise<Connection> | undefined;

  /** `dial` gives null while no server is listening. */
  constructor(private readonly dial: () => Promise<Connection | null>) {}

  /** For what may safely be done twice: it is asked again of the next server. */
  async insist<T>(ask: (api: Api) => Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await ask(this.api);
      } catch (error) {
        if (!hasCode(error, 'disconnected')) throw error;
      }
    }
  }

  async close(): Promise<void> {
    (await this.#current?.catch(() => {}))?.close();
  }

  #connection(): Promise<Connection> {
    this.#current ??= this.#open().catch((error) => {
      this.#current = undefined;
      throw error;
    });
    return this.#current;
  }

  async #open(): Promise<Connection> {
    for (let tries = 0; tries < RETRY.tries; tries++, await sleep(RETRY.everyMs)) {
      const connection = await this.dial();
      if (!connection) continue;
      if (connection.welcome.protocol !== PROTOCOL_VERSION) {
        connection.close();
        throw new PaddockError('incompatible', 'The server runs another version of Paddock. Start this program again.');
      }
      connection.onClose = () => {
        this.#current = undefined;
      };
      return connection;
    }
    throw new PaddockError('refused', "Paddock's server is not running.");
  }
}
