// Makes the place that a pane's program runs in, and takes that away again if the pane cannot start.

import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { AGENT_MARKERS } from '../agents/adapters.ts';
import { reportsFolder } from '../agents/listening/hooks.ts';
import { withoutMarkers } from '../panes/environment.ts';
import type { NewPane } from '../panes/panes.ts';
import { createCgroup, removeCgroup } from '../platform/cgroups/create.ts';
import type { Paths } from '../platform/paths.ts';
import type { Environment } from '../platform/programs.ts';
import { SANDBOXES } from '../sandboxes/kinds.ts';
import type { SandboxEntry, Sandboxes } from '../sandboxes/sandboxes.ts';
import type { Grant, LaunchRequest, SandboxLaunch } from './request.ts';

export interface OpenPlace extends Pick<NewPane, 'confinement' | 'sandbox' | 'rejoin' | 'startsIn'> {
  /** How to run a program there, for a sandbox. */
  entry?: SandboxEntry;
  abandon(): Promise<void>;
}

export class Places {
  constructor(
    private readonly sandboxes: Sandboxes,
    private readonly paths: Pick<Paths, 'panes' | 'toolSocket'>,
    /** What the checkout that holds a directory adds to the environment, such as its ports. */
    private readonly variablesAt: (directory: string) => Environment | undefined,
  ) {}

  async open(id: string, request: LaunchRequest, env: Environment): Promise<OpenPlace> {
    const { sandbox, grant, into } = request;
    const limits = grant?.limits ?? request.limits ?? into?.record.confinement?.limits;
    // The sandbox that it slept in has the same id, and may not have gone yet.
    if (sandbox && into) await this.sandboxes.close(id);
    if (sandbox) return this.#openSandbox(id, sandbox, grant);
    const cgroup = limits && (await createCgroup(`paddock-${id}`, limits, env));
    return {
      confinement: limits && { limits, cgroup },
      async abandon() {
        if (cgroup && !into) await removeCgroup(cgroup);
      },
    };
  }

  /** The environment that a program has there: `env` without the marks of the terminals and agents that it came through. */
  environment(env: Environment, cwd: string): Environment {
    return { ...withoutMarkers(env, AGENT_MARKERS), ...this.variablesAt(cwd) };
  }

  async #openSandbox(id: string, { request, role, task }: SandboxLaunch, grant: Grant | undefined): Promise<OpenPlace> {
    const { sandboxes, paths } = this;
    const folder = join(paths.panes, id);
    const reports = role === 'agent' ? reportsFolder(folder) : undefined;
    const own = reports
      ? [
          { path: reports, writable: true },
          { path: join(folder, 'launch'), copied: true },
        ]
      : [];
    for (const { path } of own) mkdirSync(path, { recursive: true, mode: 0o700 });
    const tools = grant && !SANDBOXES[request.kind].remote ? [{ path: dirname(paths.toolSocket) }] : [];
    const abandon = () => sandboxes.close(id).catch(() => {});
    const mounts = [...request.mounts, ...own, ...tools];
    const entry = await sandboxes
      .open(id, { ...request, mounts, reports, limits: grant?.limits ?? request.limits })
      .catch((error) => abandon().then(() => Promise.reject(error)));
    return {
      entry,
      abandon,
      confinement: grant && { limits: grant.limits },
      sandbox: { kind: request.kind, role, task },
      rejoin: entry.rejoin,
      // It starts outside the task's files, whose folders the task may have replaced.
      startsIn: '/',
    };
  }
}
