import { join } from 'node:path';
import type { Catalogs } from '../../agents/catalogs.ts';
import type { StartedService } from '../../features/assistants/hermes.ts';
import { AssistantsSwitch } from '../../features/assistants/switch.ts';
import type { Assistant } from '../../protocol/assistant.ts';
import type { Core } from './core.ts';

export function createAssistantServices(
  { paths, store, feed, settings, login, panes, launcher }: Core,
  catalogs: Catalogs,
) {
  const known = store.value<Assistant[]>('assistants');
  const service = store.value<StartedService>('hermes-service');
  const create = async () => {
    const { Assistants, Link, OwnService } = await import('../../features/assistants/load.ts');
    const link = new Link(new OwnService(service, join(paths.state, 'hermes-serve.log')), settings, login, feed);
    return new Assistants(link, launcher, panes, settings, catalogs, known, feed);
  };
  return new AssistantsSwitch(create, settings, catalogs, feed, known, service);
}
