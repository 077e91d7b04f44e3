// Vitest runs this anew for each file.

import { afterAll } from 'vitest';
import { atFileEnd } from './file-end.ts';

afterAll(() => Promise.all(atFileEnd.splice(0).map((cleanUp) => cleanUp())));
