import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import subsetFont from 'subset-font';
import { normalizePath, type Plugin } from 'vite';

const FACE = /url\("([^"]+)"\);\s*unicode-range:([^;]+);/g;

function charactersIn(ranges: string): string {
  let characters = '';
  for (const [, first = '', last = first] of ranges.matchAll(/U\+(\w+)(?:-(\w+))?/g))
    for (let code = Number.parseInt(first, 16); code <= Number.parseInt(last, 16); code++)
      characters += String.fromCodePoint(code);
  return characters;
}

/** Returns the path of the subset, which is made once for each font and range. */
async function subset(specifier: string, ranges: string, cache: string): Promise<string> {
  const font = readFileSync(fileURLToPath(import.meta.resolve(specifier)));
  const folder = join(cache, createHash('sha256').update(font).update(ranges).digest('hex'));
  const file = join(folder, basename(specifier));
  if (existsSync(file)) return file;
  mkdirSync(folder, { recursive: true });
  // Another build may be reading it.
  const partial = `${file}.${process.pid}`;
  writeFileSync(partial, await subsetFont(font, charactersIn(ranges), { targetFormat: 'woff2' }));
  renameSync(partial, file);
  return file;
}

/** Cuts each font of `symbols.css` down to its `unicode-range`, which is a small part of it. */
export function subsetSymbols(): Plugin {
  return {
    name: 'subset-symbols',
    enforce: 'pre',
    async transform(css, id) {
      if (!id.endsWith('/styles/symbols.css')) return;
      const cache = join(this.environment.config.cacheDir, 'symbols');
      let result = css;
      for (const [, specifier = '', ranges = ''] of css.matchAll(FACE))
        result = result.replace(specifier, normalizePath(await subset(specifier, ranges, cache)));
      return result;
    },
  };
}
