import * as z from 'zod';
import type { Redialling } from '../../client/redialling.ts';

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  readOnly?: boolean;
  /** Gives text, or what is shown as JSON. */
  call(input: z.output<Input>, paddock: Redialling): Promise<unknown>;
}

export const tool = <Input extends z.ZodObject>(definition: Tool<Input>): Tool => definition;

/** Many clients give up on a call after a minute. */
export const timeout = z.number().min(0).max(3000).default(50).describe('Seconds to wait. If it runs out, call again.');

/** How much of a wait is left, for asking again of a server that has restarted. */
export function countdown(seconds: number): () => number {
  const end = performance.now() + 1000 * seconds;
  return () => Math.max(0, end - performance.now()) / 1000;
}
