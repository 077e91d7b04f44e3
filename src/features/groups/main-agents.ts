import type { Agents } from '../../agents/agents.ts';
import { AlreadyOpen } from '../../launch/launcher.ts';
import type { LaunchRequest } from '../../launch/request.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Settings } from '../../platform/config/settings.ts';
import { projectRoot } from '../../platform/project.ts';
import type { Stored } from '../../platform/store.ts';
import type { AgentChoices } from '../../protocol/contract/groups.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Main } from '../../protocol/group.ts';
import type { History } from '../history/history.ts';
import type { NewTasks } from '../tasks/new-tasks.ts';
import { chooseAmong } from './choices.ts';

/** Which agents can lead a group, and starting one. */
export class MainAgents {
  constructor(
    private readonly tasks: NewTasks,
    private readonly history: History,
    private readonly agents: Agents,
    private readonly settings: Settings,
    private readonly lastUsed: Stored<string>,
  ) {}

  async choices(path: string, config?: string): Promise<AgentChoices> {
    const { agent } = this.settings.forProject(projectRoot(path), config);
    return chooseAmong(await this.agents.list(), agent, this.lastUsed.get());
  }

  idOf(agent: string): string {
    return this.agents.profile(agent).id;
  }

  /** If the conversation of `resumed` is open in its workspace, this starts nothing and gives that pane. */
  async start(request: LaunchRequest, resumed: Main | undefined): Promise<Pane> {
    const pane = await this.#start(request, resumed).catch((error) => {
      if (error instanceof AlreadyOpen && error.pane.record.workspace === request.grant?.workspace) return error.pane;
      throw error;
    });
    if (request.agent) this.lastUsed.putOrRetry(request.agent);
    return pane;
  }

  async #start(request: LaunchRequest, resumed: Main | undefined): Promise<Pane> {
    const { agent, grant, name, scheme } = request;
    if (!resumed || !agent) return this.tasks.start(request);
    if (resumed.task) return this.tasks.resumeMember(resumed.task, { grant, name, scheme });
    const continues = await this.history.continuationOf(this.agents.profile(agent).adapter, resumed.conversation);
    if (!continues)
      throw new PaddockError('refused', 'The log of that conversation is gone. `paddock tui --new` starts a new one.');
    return this.tasks.start({ ...request, continues });
  }
}
