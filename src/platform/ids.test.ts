import { expect, test } from 'vitest';
import { newId } from './ids.ts';

test('records that are kept by id stay in the order in which they were added', () => {
  const ids = [...new Set(Array.from({ length: 2000 }, () => newId(6)))];
  expect(Object.keys(Object.fromEntries(ids.map((id) => [id, true])))).toEqual(ids);
  expect(ids.filter((id) => !/^[0-9a-f]{6}$/.test(id))).toEqual([]);
});
