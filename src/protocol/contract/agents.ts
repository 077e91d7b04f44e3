import { procedure } from './common.ts';

export interface AgentInfo {
  id: string;
  name: string;
  /** Where it is on the user's login PATH, or null if it is not installed. */
  path: string | null;
}

export const agents = {
  /** The first call waits for the user's login shell, which can take seconds. */
  list: procedure<AgentInfo[]>()({}),
};
