import { randomBytes, randomInt } from 'node:crypto';

/**
 * A random id of so many hex digits. It starts with a letter: records are kept in objects by id, and an object lists a
 * key that is a number before all others, whenever it was added.
 */
export const newId = (digits: number): string =>
  randomInt(10, 16).toString(16) + randomBytes(digits).toString('hex').slice(1, digits);
