import type { Stored } from '../../platform/store.ts';
import type { ServeRequest } from '../../protocol/contract/hosts.ts';
import { hasCode, messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { Device, Serving } from '../../protocol/host.ts';
import { LIFE_MS, newPairingCode } from './devices.ts';
import type { Listening, WebOptions } from './serve.ts';

const PROBLEM = 'serving';
const USUAL_PORT = 7433;

const isLoopback = (address: string) => /^(127\.|::1$)/.test(address);

function originOf(typed: string): URL {
  const url = URL.canParse(typed) ? new URL(typed) : undefined;
  if (url?.protocol !== 'https:' || url.href !== `${url.origin}/`)
    throw new PaddockError('invalid', 'The public URL must be https, with no path, as in https://paddock.example.com.');
  return url;
}

/** The web workspace and the API for other devices. Nothing of it is loaded until it is turned on. */
export class Served {
  status: Serving | null = null;
  #listening: Listening | undefined;

  constructor(
    private readonly stored: Stored<ServeRequest>,
    private readonly feed: Feed,
    private readonly site: Omit<WebOptions, 'port'>,
  ) {}

  /** If this fails, it serves as it did before. */
  async start(request: ServeRequest): Promise<Serving> {
    const options = await this.#optionsFor(request);
    this.#close();
    const serving = await this.#listen(options, request).catch(async (error) => {
      await this.resume();
      throw error;
    });
    this.stored.put({ ...request, port: serving.port });
    return serving;
  }

  async resume(): Promise<void> {
    const request = this.stored.get();
    try {
      if (request) await this.#listen(await this.#optionsFor(request), request);
    } catch (error) {
      this.feed.report(
        PROBLEM,
        `Other devices are not being served. ${messageOf(error)} \`paddock serve --off\` ends this warning.`,
      );
    }
  }

  stop(): void {
    this.#close();
    this.stored.put(null);
    this.feed.report(PROBLEM, null);
  }

  async pair(wanted: { rights: Device['rights']; name?: string | undefined }) {
    if (!this.status)
      throw new PaddockError('refused', 'No other device can reach this host. Run `paddock serve` first.');
    const { encode } = await import('uqr');
    const code = newPairingCode();
    const url = `${this.status.url}/#token=${this.site.devices.issue('pairing', { name: undefined, ...wanted }, code)}`;
    return {
      url,
      code,
      expiresAt: new Date(Date.now() + LIFE_MS.pairing).toISOString(),
      qr: encode(url, { border: 0 }).data,
    };
  }

  async #optionsFor({ tls, publicUrl, port = USUAL_PORT, listen = tls ? '0.0.0.0' : '127.0.0.1' }: ServeRequest) {
    if (!tls && !isLoopback(listen))
      throw new PaddockError(
        'refused',
        `Plain HTTP on ${listen} would show every key that you type to the network. Give --cert and --key, or listen on loopback behind a proxy, with --public-url.`,
      );
    if (!tls && !publicUrl)
      throw new PaddockError(
        'invalid',
        'Give --cert and --key, or the --public-url of a proxy or tunnel that ends TLS.',
      );
    const { certifiedName, secureServer } = await import('./tls.ts');
    const stated = publicUrl === undefined ? undefined : originOf(publicUrl);
    const name = tls && !stated ? certifiedName(tls, listen) : '';
    const url = (bound: number) => stated ?? new URL(`https://${name.includes(':') ? `[${name}]` : name}:${bound}`);
    return { ...this.site, port, served: { listen, url, secure: tls && secureServer(tls) } };
  }

  async #listen(options: Required<WebOptions>, { tls }: ServeRequest): Promise<Serving> {
    const { serveWeb } = await import('./serve.ts');
    const { listen, url } = options.served;
    this.#listening = await serveWeb(options).catch((error) => {
      const cause = hasCode(error, 'EADDRINUSE') ? 'is in use' : `cannot be used (${messageOf(error)})`;
      throw new PaddockError('refused', `Port ${options.port} of ${listen} ${cause}. Choose another with --port.`);
    });
    const { port } = this.#listening;
    this.feed.report(PROBLEM, null);
    this.status = { url: url(port).origin, listen, port, tls: tls ?? null };
    return this.status;
  }

  #close(): void {
    this.#listening?.close();
    [this.#listening, this.status] = [undefined, null];
  }
}
