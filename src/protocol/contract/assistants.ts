import * as z from 'zod';
import type { Assistant, AssistantService } from '../assistant.ts';
import type { Pane } from '../pane.ts';
import { AGENTS } from './access.ts';
import type { ModelCatalog } from './agents.ts';
import { colorScheme, procedure } from './common.ts';

/** The name of a Hermes profile. */
const assistant = z.string().min(1);

export const assistants = {
  /** Asks Hermes again, and starts its service if the settings allow. Without an answer, gives those last known. */
  refresh: procedure<{ service: AssistantService; assistants: Assistant[] }>(AGENTS)({}),
  /** Gives its running pane, or else starts one on its Bot Chat. */
  open: procedure<Pane>(AGENTS)({ assistant, scheme: colorScheme.default('dark') }),
  /** Like `agents.models`, with the providers of this profile. */
  models: procedure<ModelCatalog>(AGENTS)({ assistant, refresh: z.boolean().default(false) }),
};
