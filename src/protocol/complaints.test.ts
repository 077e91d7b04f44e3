import { expect, test } from 'vitest';
import * as z from 'zod';
import { sentenceOf } from './complaints.ts';

test.each([
  [{ title: z.string().min(1) }, { title: '' }, 'The title must not be empty.'],
  [{ name: z.string().max(2) }, { name: 'abc' }, 'The name must have at most 2 characters.'],
  [{ memoryLimit: z.number().positive() }, { memoryLimit: 0 }, 'The memory limit must be more than 0.'],
  [{ ports: z.array(z.int()) }, { ports: [1.5] }, 'The ports must be a whole number.'],
  [{ scheme: z.enum(['dark', 'light']) }, { scheme: 'red' }, 'The scheme must be "dark" or "light".'],
  [{ url: z.url() }, { url: 'x y' }, 'The url must be a web address.'],
  [{ path: z.string().regex(/^\//, 'The path must be absolute.') }, { path: 'a' }, 'The path must be absolute.'],
])('%#: %j', (shape, input, sentence) => {
  expect(z.object(shape).safeParse(input).error?.issues.map(sentenceOf)).toEqual([sentence]);
});
