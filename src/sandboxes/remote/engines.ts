import type { RemoteKind } from '../../protocol/task.ts';
import type { Engine } from './engine.ts';

/** Each loads when it is first used. */
export const ENGINES: Record<RemoteKind, () => Promise<Engine>> = {
  kubernetes: async () => (await import('../kubernetes/engine.ts')).kubernetes,
  cloudflare: async () => (await import('../cloudflare/engine.ts')).cloudflare,
};
