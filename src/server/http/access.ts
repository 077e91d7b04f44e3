import { hasCode, messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Services } from '../services.ts';
import type { WebOptions } from './serve.ts';

interface StoredPorts {
  /** Those that browsers may be waiting on, should the server crash. */
  open: number[];
  /** The one to try first. A browser keeps its credential per port. */
  usual: number;
}

/** Decides when and where the web server listens. It is not even loaded until a link is asked for. */
export class WebAccess {
  readonly #listening = new Map<number, Promise<number>>();
  #ports: StoredPorts;

  constructor(
    private readonly services: Services,
    private readonly site: Omit<WebOptions, 'port'>,
  ) {
    this.#ports = (services.facts.get('web-ports') as StoredPorts | undefined) ?? { open: [], usual: 0 };
  }

  async link(workspace: string | undefined, asked = this.services.settings.user.web.port): Promise<{ url: string }> {
    const port = await (asked === undefined
      ? this.#listen(this.#ports.usual).catch(() => this.#listen(0))
      : this.#listen(asked));
    this.#store({ open: [...new Set([...this.#ports.open, port])], usual: port });
    this.services.feed.report('web', null);
    return {
      url: `http://127.0.0.1:${port}/#token=${this.site.devices.issue('link', { rights: 'full', name: undefined })}${workspace ? `&workspace=${workspace}` : ''}`,
    };
  }

  /** Listens again where the last server did. */
  async resume(): Promise<void> {
    for (const port of this.#ports.open) {
      await this.#listen(port).catch((error) => {
        this.#store({ ...this.#ports, open: this.#ports.open.filter((other) => other !== port) });
        this.services.feed.report('web', `The web workspace could not come back. ${messageOf(error)}`);
      });
    }
  }

  forgetPorts(): void {
    this.#store({ ...this.#ports, open: [] });
  }

  #store(ports: StoredPorts): void {
    this.#ports = ports;
    this.services.facts.putOrRetry('web-ports', ports);
  }

  /** Port 0 is any free port, and the same one each time. */
  #listen(port: number): Promise<number> {
    const listening = this.#listening.get(port) ?? this.#start(port);
    this.#listening.set(port, listening);
    return listening;
  }

  async #start(port: number): Promise<number> {
    const { serveWeb } = await import('./serve.ts');
    try {
      const { port: bound } = await serveWeb({ ...this.site, port });
      this.#listening.set(bound, Promise.resolve(bound));
      return bound;
    } catch (error) {
      this.#listening.delete(port);
      const cause = hasCode(error, 'EADDRINUSE') ? 'is in use' : `cannot be used (${messageOf(error)})`;
      throw new PaddockError('refused', `Port ${port} ${cause}. Choose another with \`paddock web --port\`.`);
    }
  }
}
