import { hasCode } from '../../protocol/errors.ts';

export const Exit = { failed: 1, usage: 2, timedOut: 3 };

export const exitStatusOf = (error: unknown): number => (hasCode(error, 'timeout') ? Exit.timedOut : Exit.failed);
