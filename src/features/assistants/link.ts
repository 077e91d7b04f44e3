import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { locate } from '../../agents/launch.ts';
import { findProfile } from '../../agents/profiles.ts';
import { KeyedLock } from '../../platform/concurrency.ts';
import type { Settings } from '../../platform/config/settings.ts';
import type { LoginEnvironment } from '../../platform/login-environment.ts';
import type { Assistant, AssistantService } from '../../protocol/assistant.ts';
import { hasCode, messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { Gateway } from './gateway.ts';
import { AGENT } from './hermes.ts';
import { listAssistants } from './listings.ts';
import type { OwnService } from './own-service.ts';

/** A cold start can take a minute. */
const START = { withinMs: 90_000, lookMs: 100 };
const RETRY = { firstMs: 1000, longestMs: 30_000 };

/** Keeps one connection to `hermes serve`, and publishes how that stands. */
export class Link extends EventEmitter<{ listed: [Assistant[]] }> {
  readonly #locks = new KeyedLock();
  /** Aborted when the settings that it was begun under change. */
  #spell = new AbortController();
  #gateway: Gateway | undefined;
  #retry: NodeJS.Timeout | undefined;
  #retryMs = RETRY.firstMs;

  constructor(
    private readonly service: OwnService,
    private readonly settings: Settings,
    private readonly login: LoginEnvironment,
    private readonly feed: Feed,
  ) {
    super();
  }

  /** Connects if need be, and lists the assistants. Only a user's request `mayStart`, so a crash cannot loop. */
  reach({ mayStart } = { mayStart: true }): Promise<Gateway> {
    const { signal } = this.#spell;
    return this.#locks.hold('', async () => {
      try {
        signal.throwIfAborted();
        clearTimeout(this.#retry);
        const gateway = this.#gateway ?? (await this.#connect(mayStart, signal));
        const assistants = await listAssistants(gateway);
        signal.throwIfAborted();
        this.emit('listed', assistants);
        this.#retryMs = RETRY.firstMs;
        this.#publish('connected');
        return gateway;
      } catch (error) {
        if (signal.aborted) throw new PaddockError('refused', 'The settings for assistants changed meanwhile.');
        throw this.#failed(error);
      }
    });
  }

  /** Gives up the connection and any attempt at one. A service of Paddock's goes on only if it has `keptPort`. */
  drop(keptPort: number | null): Promise<void> {
    this.#spell.abort();
    this.#spell = new AbortController();
    this.#disconnect();
    return this.#locks.hold('', async () => {
      if (this.service.running?.port !== keptPort) await this.service.stop();
    });
  }

  async #connect(mayStart: boolean, signal: AbortSignal): Promise<Gateway> {
    const { settings, login, feed } = this;
    const { port, start_service } = settings.current.assistants;
    if (!feed.state.assistantService[AGENT]) this.#publish('connecting');
    const program = await locate(findProfile(AGENT, settings.current), await login.get(), login).catch((error) => {
      throw new PaddockError('not-found', messageOf(error));
    });
    const deadline = Date.now() + START.withinMs;
    for (let started = false; ; await sleep(START.lookMs, null, { signal })) {
      signal.throwIfAborted();
      try {
        return this.#hold(await Gateway.connect(port, this.service.running?.token), signal);
      } catch (error) {
        signal.throwIfAborted();
        if (!hasCode(error, 'ECONNREFUSED')) throw error;
      }
      if (!this.service.running) {
        if (started)
          throw new PaddockError('refused', `\`hermes serve\` ended as it started. See ${this.service.log}.`);
        if (!start_service) throw nothingAt(port, 'Run `hermes serve`, or let Paddock start it.');
        if (!mayStart) throw nothingAt(port, 'Paddock starts it when you next open or list assistants.');
        this.service.start(program, port);
      }
      if (Date.now() > deadline)
        throw new PaddockError('timeout', `\`hermes serve\` is still not listening. See ${this.service.log}.`);
      started = true;
      this.#publish('starting');
    }
  }

  #hold(gateway: Gateway, signal: AbortSignal): Gateway {
    this.#gateway = gateway;
    if (signal.aborted) this.#disconnect();
    void gateway.closed.then(() => this.#gateway === gateway && this.#failed(new Error('it closed the connection')));
    return gateway;
  }

  #failed(cause: unknown): PaddockError {
    const { port } = this.settings.current.assistants;
    const error =
      cause instanceof PaddockError
        ? cause
        : new PaddockError('refused', `The service on port ${port} cannot be used: ${messageOf(cause)}.`);
    this.#disconnect();
    if (error.code === 'not-found') {
      this.emit('listed', []);
      this.#publish('not-installed', error.message);
    } else {
      this.#publish('unreachable', error.message);
      this.#retry = setTimeout(() => this.reach({ mayStart: false }).catch(() => {}), this.#retryMs);
      this.#retryMs = Math.min(2 * this.#retryMs, RETRY.longestMs);
    }
    return error;
  }

  #disconnect(): void {
    clearTimeout(this.#retry);
    this.#gateway?.close();
    this.#gateway = undefined;
  }

  #publish(status: AssistantService['status'], problem: string | null = null): void {
    this.feed.publish('assistantService', AGENT, { status, problem, pid: this.service.running?.pid ?? null });
  }
}

const nothingAt = (port: number, advice: string) =>
  new PaddockError('refused', `No Hermes service answers on port ${port}. ${advice}`);
