import type { Settings } from '../../platform/config/settings.ts';
import type { Stored } from '../../platform/store.ts';
import type { ServeRequest } from '../../protocol/contract/hosts.ts';

export interface LocalPorts {
  /** Those that browsers may be waiting on, should the server crash. */
  open: number[];
  /** The one to try first. A browser keeps its credential per port. */
  usual: number;
}

/** The ports that Paddock listens on, or will again. */
export class WebPorts {
  #local: LocalPorts;

  constructor(
    private readonly storedLocal: Stored<LocalPorts>,
    /** How other devices are served, with the port that was bound. */
    readonly serving: Stored<ServeRequest>,
    private readonly settings: Settings,
  ) {
    this.#local = storedLocal.get() ?? { open: [], usual: 0 };
  }

  get local(): LocalPorts {
    return this.#local;
  }

  set local(ports: LocalPorts) {
    this.#local = ports;
    this.storedLocal.putOrRetry(ports);
  }

  get all(): number[] {
    const { open, usual } = this.#local;
    return [...open, usual, this.serving.get()?.port, this.settings.user.web.port].flatMap((port) => port || []);
  }

  forgetOpen(): void {
    this.local = { ...this.#local, open: [] };
  }
}
