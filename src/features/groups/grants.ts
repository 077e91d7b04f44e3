// A group's grants: the user's settings, with a project's on top. Until the user has trusted them, a project's can only
// narrow.

import { totalmem } from 'node:os';
import { findProfile } from '../../agents/profiles.ts';
import { digestOf } from '../../git/changes.ts';
import type { Grant } from '../../launch/request.ts';
import type { Limits } from '../../platform/cgroups/limits.ts';
import { readProjectConfig, type Settings } from '../../platform/config/settings.ts';
import { PROJECT_CONFIG } from '../../platform/project.ts';
import type { Table } from '../../platform/store.ts';
import type { GroupSettings } from '../../protocol/config.ts';
import type { GrantsOffer } from '../../protocol/contract/groups.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Grants, Group } from '../../protocol/group.ts';

/** docs/reference/groups.md has the measurements behind these. Threads count as processes. */
const DEFAULTS = { workers: 12, memberMemoryMb: 4096, pids: 8192 };

/** Whatever has been reserved, a group together never gets more of the machine's memory than this. */
const SHARE_OF_MACHINE = 0.85;

export function grantsFrom(settings: GroupSettings): Grants {
  const { agents = null, workers = DEFAULTS.workers, pids = DEFAULTS.pids, cpus = null, sandbox = 'host' } = settings;
  const memberMemoryMb = settings.member_memory_mb ?? Math.min(DEFAULTS.memberMemoryMb, settings.memory_mb ?? Infinity);
  const memoryMb = settings.memory_mb ?? (workers + 1) * memberMemoryMb;
  return { agents, workers, memoryMb, memberMemoryMb, pids, cpus, sandbox };
}

/** The part of `asked` that goes beyond `own`. */
export function widening(asked: GroupSettings, own: GroupSettings): GroupSettings {
  const allowed = grantsFrom(own);
  const widens: Record<keyof GroupSettings, unknown> = {
    agents: allowed.agents && asked.agents?.some((agent) => !allowed.agents?.includes(agent)),
    workers: (asked.workers ?? 0) > allowed.workers,
    memory_mb: (asked.memory_mb ?? 0) > allowed.memoryMb,
    member_memory_mb: (asked.member_memory_mb ?? 0) > allowed.memberMemoryMb,
    pids: (asked.pids ?? 0) > allowed.pids,
    cpus: (asked.cpus ?? 0) > (allowed.cpus ?? Infinity),
    sandbox: asked.sandbox === 'host' && allowed.sandbox !== 'host',
  };
  return Object.fromEntries(Object.entries(asked).filter(([key]) => widens[key as keyof GroupSettings]));
}

/** For one member, within the limits that its group shares. */
export function limitsOf({ workspace, grants }: Pick<Group, 'workspace' | 'grants'>, memoryMb: number): Limits {
  const { pids, cpus } = grants;
  const ceiling = Math.min(grants.memoryMb, Math.floor((SHARE_OF_MACHINE * totalmem()) / 2 ** 20));
  return { memoryMb, pids, within: { name: `paddock-group_${workspace}`, limits: { memoryMb: ceiling, pids, cpus } } };
}

export const grantOf = (group: Group, pane: string, memoryMb = group.grants.memberMemoryMb): Grant => ({
  pane,
  workspace: group.workspace,
  limits: limitsOf(group, memoryMb),
  sandbox: group.grants.sandbox,
  config: group.config ?? undefined,
});

const trustKey = (project: string) => `group of ${project}`;

export class Granter {
  constructor(
    private readonly settings: Settings,
    private readonly trusted: Table<string>,
  ) {}

  /** A `config` file is one that the user named, and so is trusted. */
  offer(project: string, config?: string): GrantsOffer {
    const [own, asked] = [this.settings.user.group, readProjectConfig(project, config).group].map((settings) =>
      this.#withAgentIds(settings),
    ) as [GroupSettings, GroupSettings];
    const beyond = widening(asked, own);
    const digest = digestOf(JSON.stringify(beyond));
    const withheld = config || this.trusted.get(trustKey(project)) === digest ? [] : Object.keys(beyond);
    const taken = Object.entries(asked).filter(([key]) => !withheld.includes(key));
    const grants = grantsFrom({ ...own, ...Object.fromEntries(taken) });
    if (grants.memberMemoryMb > grants.memoryMb)
      throw new PaddockError(
        'invalid',
        `The group's member_memory_mb (${grants.memberMemoryMb}) is more than its memory_mb (${grants.memoryMb}). Change [group] in ${PROJECT_CONFIG} or config.toml.`,
      );
    return { grants, untrusted: withheld.length > 0 ? { settings: beyond, digest } : null };
  }

  trust(project: string, digest: string): void {
    const { untrusted } = this.offer(project);
    if (untrusted && untrusted.digest !== digest)
      throw new PaddockError('stale', `${PROJECT_CONFIG} has changed since it was shown. Read it again.`);
    if (untrusted) this.trusted.put(trustKey(project), digest);
  }

  #withAgentIds(settings: GroupSettings): GroupSettings {
    try {
      const agents = settings.agents?.map((agent) => findProfile(agent, this.settings.user).id);
      return agents ? { ...settings, agents } : settings;
    } catch (error) {
      throw new PaddockError('invalid', `In the agents of [group]: ${messageOf(error)}`);
    }
  }
}
