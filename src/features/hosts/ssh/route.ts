import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { linkTo } from '../../../platform/socket-link.ts';
import type { ServerStatus } from '../../../protocol/contract/server.ts';
import type { Link } from '../../../protocol/frames.ts';
import { MAX_HOST_FRAME, NeedsUser, NotInstalled, type Route, type Start } from '../route.ts';
import type { Master } from './master.ts';

/** Where Paddock is installed on a host, as a word for `sh`. */
export const INSTALLED = '"$HOME"/.local/share/paddock/host';

/** Where sshd can reach a socket. */
const LONGEST_SOCKET_BYTES = 103;

async function freePort(wanted: number): Promise<number> {
  const server = createServer();
  await once(server.listen(wanted, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** The host's own server, by its socket, which ssh forwards. Nothing is forwarded the other way. */
export class SshRoute implements Route {
  readonly socket: string;
  /** This host's ports, by the other's. They are forwarded again on each new connection. */
  readonly #ports = new Map<number, number>();

  constructor(readonly master: Master) {
    this.socket = join(master.folder, 'socket');
  }

  get failure(): string | null {
    return this.master.isOpen ? null : this.master.failure;
  }

  async open(): Promise<boolean> {
    if (this.master.isOpen) return false;
    await this.master.open();
    for (const [there, here] of this.#ports) await this.#forward(here, there).catch(() => this.#ports.delete(there));
    return true;
  }

  async start(how: Start): Promise<boolean> {
    const words = how === 'revive' ? 'start --unless-stopped' : how;
    const printed = await this.master.run(
      `[ ! -x ${INSTALLED}/paddock ] || ${INSTALLED}/paddock server ${words} --json`,
    );
    if (!printed) throw new NotInstalled();
    const { socket, pid } = JSON.parse(printed) as Pick<ServerStatus, 'socket'> & { pid?: number };
    if (!/^\/[^\]\n]*$/.test(socket) || Buffer.byteLength(socket) > LONGEST_SOCKET_BYTES)
      throw new NeedsUser(
        `ssh cannot forward the server's socket, ${socket}. Give XDG_STATE_HOME a shorter path there.`,
      );
    // Also with no server, so that one which is started there is found.
    await this.master.forward(`./socket:[${socket}]`);
    return pid !== undefined;
  }

  link(): Promise<Link> {
    return linkTo(this.socket, MAX_HOST_FRAME);
  }

  async forward(there: number): Promise<number> {
    const here = this.#ports.get(there) ?? (await freePort(there).catch(() => freePort(0)));
    await this.#forward(here, there);
    this.#ports.set(there, here);
    return here;
  }

  close(): Promise<void> {
    return this.master.close();
  }

  #forward(here: number, there: number): Promise<void> {
    return this.master.forward(`127.0.0.1:${here}:localhost:${there}`);
  }
}
