import { EventEmitter } from 'node:events';
import { delimiter } from 'node:path';
import type { Pane } from '../panes/pane.ts';
import type { Panes } from '../panes/panes.ts';
import type { Settings } from '../platform/config/settings.ts';
import type { LoginEnvironment } from '../platform/login-environment.ts';
import { type Environment, findProgram } from '../platform/programs.ts';
import type { Table } from '../platform/store.ts';
import type { AgentInfo, Explanation } from '../protocol/contract/agents.ts';
import { followBox } from './listening/box.ts';
import { Listener } from './listening/listener.ts';
import { followTyping } from './listening/typing.ts';
import { followUnfinished } from './listening/unfinished.ts';
import { memoryFor } from './memory.ts';
import { OUTCOME } from './outcome.ts';
import { capabilitiesOf, findProfile, type Profile, passedOver, profilesIn } from './profiles.ts';
import { Tracker, type TrackerRecord } from './tracker.ts';

/** One pane, with what follows its agent. */
export interface AgentPane {
  pane: Pane;
  tracker: Tracker;
  listener: Listener;
}

/** Finds agents, and follows the one in each pane. */
export class Agents extends EventEmitter<{ watching: [AgentPane] }> {
  readonly #agentPanes = new WeakMap<Pane, AgentPane>();

  constructor(
    private readonly panes: Panes,
    table: Table<TrackerRecord>,
    private readonly settings: Settings,
    private readonly login: LoginEnvironment,
  ) {
    super();
    this.setMaxListeners(0);
    panes.on('added', (pane) => {
      const tracker = new Tracker(pane, memoryFor(pane, table, 'activity'), () => settings.current);
      const listener = new Listener(tracker);
      for (const follow of [followTyping, followBox, followUnfinished]) follow(tracker);
      this.#agentPanes.set(pane, { pane, tracker, listener });
      this.emit('watching', { pane, tracker, listener });
    });
  }

  /** A pane by id or name, with all that its agent has said so far taken in. */
  find(reference: string): AgentPane {
    const agentPane = this.of(this.panes.find(reference));
    agentPane.listener.readSignals();
    return agentPane;
  }

  /** As far as it has been heard. */
  of(pane: Pane): AgentPane {
    return this.#agentPanes.get(pane) as AgentPane;
  }

  profile(id: string): Profile {
    return findProfile(id, this.settings.user);
  }

  /** A caller's own PATH is tried before the login shell's. */
  async list(callerEnv?: Environment): Promise<AgentInfo[]> {
    const login = await this.login.get();
    const env = { ...login, PATH: [callerEnv?.PATH, login.PATH].filter(Boolean).join(delimiter) };
    const describe = async (profile: Profile): Promise<AgentInfo> => {
      const { id, name, command, settings, adapter } = profile;
      return {
        id,
        name,
        path: command[0] ? findProgram(command[0], env) : null,
        warning: await passedOver(profile, this.login),
        visible: settings.visible ?? true,
        model: settings.model ?? null,
        favouriteModels: settings.favourite_models ?? [],
        capabilities: capabilitiesOf(adapter),
      };
    };
    return Promise.all(profilesIn(this.settings.user).map(describe));
  }

  seen(reference: string): void {
    const { pane, tracker } = this.find(reference);
    if (OUTCOME.of(pane)) OUTCOME.set(pane, undefined);
    tracker.followed.unfinished = undefined;
    if (tracker.verdict?.state === 'done' || tracker.verdict?.state === 'failed')
      tracker.apply({ type: 'seen', source: 'user', at: Date.now() });
    tracker.commit();
  }

  explain(reference: string): Explanation {
    const { pane, tracker } = this.find(reference);
    const because =
      tracker.verdict?.because ??
      tracker.followed.crash?.text ??
      'No agent is known to run here, and the program has reported nothing.';
    return { pane: pane.info, because, signals: tracker.followed.signals };
  }

  /** Whether a process runs inside a pane that has an agent. One that has gone is taken to have. */
  encloses(pid: number): boolean {
    return this.panes.around(pid)?.some((pane) => pane.currentInfo().agent !== null) ?? true;
  }
}
