// Hermes assistants. The shell loads this file at once, and it fetches the rest only once they are switched on.

import type { ReactNode } from 'react';
import { useHost } from '../app/context.ts';
import { deferred } from '../app/deferred.tsx';

const load = () => import('./screens.ts');

export const AssistantList = deferred(async () => (await load()).AssistantList);
export const AssistantAreas = deferred(async () => (await load()).AssistantAreas);
export const AssistantButtons = deferred(async () => (await load()).AssistantButtons);

export function WithAssistants({ children }: { children: ReactNode }) {
  const service = useHost(({ state }) => state.assistantService.hermes?.status);
  const some = useHost(({ state }) => Object.keys(state.assistants).length > 0);
  return (some || (service !== undefined && service !== 'not-installed')) && children;
}
