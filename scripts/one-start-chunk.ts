import { resolve } from 'node:path';
import type { Plugin } from 'esbuild';

/**
 * Keeps all that `root` imports in one file, since each file that Node must load delays a start. esbuild makes a chunk
 * for each set of modules that the same entries reach, so every part that loads later is made to reach the root too.
 * Nothing under the root may await such a part at its top level, since each would wait for the other.
 */
export const oneStartChunk = (root: string): Plugin => ({
  name: 'one-start-chunk',
  setup(build) {
    const namespace = 'later';
    const resolveDir = build.initialOptions.absWorkingDir ?? '';
    build.onResolve({ filter: /^\..*\.ts$/ }, ({ kind, path, resolveDir }) =>
      kind === 'dynamic-import' ? { namespace, path: resolve(resolveDir, path) } : undefined,
    );
    build.onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: `import './${root}'; export * from ${JSON.stringify(path)};`,
      resolveDir,
    }));
  },
});
