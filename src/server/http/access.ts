import type { Settings } from '../../platform/config/settings.ts';
import { hasCode, messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { WebPorts } from './ports.ts';
import type { WebOptions } from './serve.ts';

/** Decides when and where the web server listens. It is not even loaded until a link is asked for. */
export class WebAccess {
  readonly #listening = new Map<number, Promise<number>>();

  constructor(
    private readonly ports: WebPorts,
    private readonly settings: Settings,
    private readonly feed: Feed,
    private readonly site: Omit<WebOptions, 'port'>,
  ) {}

  async link(workspace: string | undefined, asked = this.settings.user.web.port): Promise<{ url: string }> {
    const port = await (asked === undefined
      ? this.#listen(this.ports.local.usual).catch(() => this.#listen(0))
      : this.#listen(asked));
    this.ports.local = { open: [...new Set([...this.ports.local.open, port])], usual: port };
    this.feed.report('web', null);
    return {
      url: `http://127.0.0.1:${port}/#token=${this.site.devices.issue('link', { rights: 'full', name: undefined })}${workspace ? `&workspace=${workspace}` : ''}`,
    };
  }

  /** Listens again where the last server did. */
  async resume(): Promise<void> {
    for (const port of this.ports.local.open) {
      await this.#listen(port).catch((error) => {
        this.ports.local = { ...this.ports.local, open: this.ports.local.open.filter((other) => other !== port) };
        this.feed.report('web', `The web workspace could not come back. ${messageOf(error)}`);
      });
    }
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
