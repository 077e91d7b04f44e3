import type { Engine } from './engine.ts';

/** Each loads when it is first used. */
export const ENGINES = {
  kubernetes: async (): Promise<Engine> => (await import('../kubernetes/engine.ts')).kubernetes,
  cloudflare: async (): Promise<Engine> => (await import('../cloudflare/engine.ts')).cloudflare,
};

export type RemoteKind = keyof typeof ENGINES;
