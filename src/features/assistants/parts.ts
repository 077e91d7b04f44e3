import type { Catalogs } from '../../agents/catalogs.ts';
import type { Panes } from '../../panes/panes.ts';
import type { Settings } from '../../platform/config/settings.ts';
import type { LoginEnvironment } from '../../platform/login-environment.ts';
import type { Paths } from '../../platform/paths.ts';
import type { ProcessInfo } from '../../platform/processes.ts';
import type { Table } from '../../platform/store.ts';
import type { Assistant } from '../../protocol/assistant.ts';
import type { Feed } from '../../protocol/feed.ts';

export const AGENT = 'hermes';

export interface AssistantsParts {
  panes: Panes;
  settings: Settings;
  login: LoginEnvironment;
  catalogs: Catalogs;
  facts: Table<unknown>;
  feed: Feed;
  paths: Paths;
}

const fact = <T>(key: string) => ({ key, in: (facts: Table<unknown>) => facts.get(key) as T | undefined });

export type StartedService = Pick<ProcessInfo, 'pid' | 'started' | 'startedAt'> & { port: number; token: string };

export const OWN_SERVICE = fact<StartedService>('hermes-service');
export const KNOWN_ASSISTANTS = fact<Assistant[]>('assistants');
