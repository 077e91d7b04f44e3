import { dirname } from 'node:path';

/** The installed package. Every part of the bundled CLI lies directly in its `dist`. */
export const PACKAGE_ROOT = dirname(import.meta.dirname);
