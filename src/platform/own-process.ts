import { readFileSync } from 'node:fs';

/** A path to what `fd` was opened from. On Linux it leads there whatever has been put in the place of `path` since. */
export const pathOfOpened = (fd: number, path: string): string =>
  process.platform === 'linux' ? `/proc/self/fd/${fd}` : path;

/** The shared libraries that this process has loaded, with their loader. Linux only. */
export const loadedLibraries = (): string[] => [
  ...new Set(readFileSync('/proc/self/maps', 'utf8').match(/\/\S*\.so[.\d]*$/gm)),
];
