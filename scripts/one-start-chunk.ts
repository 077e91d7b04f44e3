import { resolve } from 'node:path';
import type { Plugin } from 'esbuild';

/** Each system's own parts. They are awaited as the root loads, so one that reached it would wait for ever. */
const AWAITED = /\/(windows|darwin|posix)\b/;

/**
 * Keeps all that `root` imports in one file, since each file that Node must load delays a start. esbuild makes a chunk
 * for each set of modules that the same entries reach, so every part that loads later is made to reach the root too.
 */
export const oneStartChunk = (root: string): Plugin => ({
  name: 'one-start-chunk',
  setup(build) {
    const namespace = 'later';
    const resolveDir = build.initialOptions.absWorkingDir ?? '';
    build.onResolve({ filter: /^\..*\.ts$/ }, ({ kind, path, resolveDir }) =>
      kind === 'dynamic-import' && !AWAITED.test(path) ? { namespace, path: resolve(resolveDir, path) } : undefined,
    );
    build.onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: `import './${root}'; export * from ${JSON.stringify(path)};`,
      resolveDir,
    }));
  },
});
