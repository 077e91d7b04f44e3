import type { ProcessInfo } from '../../platform/process-table.ts';

export const AGENT = 'hermes';

export type StartedService = Pick<ProcessInfo, 'pid' | 'started' | 'startedAt'> & { port: number; token: string };
