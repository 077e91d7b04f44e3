import { createRequire } from 'node:module';
import type { Plugin } from 'esbuild';

const require = createRequire(import.meta.url);

/**
 * Importing one of Node's own modules reads every one of its exports, and so loads all that it would have left for
 * later. This takes only the names that are used. Each importer gets a copy, so that none makes a shared chunk.
 */
export const plainBuiltins: Plugin = {
  name: 'plain-builtins',
  setup(build) {
    const namespace = 'builtin';
    build.onResolve({ filter: /^node:/ }, ({ kind, path, importer }) =>
      kind === 'import-statement' ? { namespace, path, suffix: `?${importer}`, sideEffects: false } : undefined,
    );
    build.onLoad({ filter: /./, namespace }, ({ path }) => {
      const whole = `process.getBuiltinModule('${path}')`;
      const named = Object.keys(require(path)).map(
        (name) => `const $${name} = /* @__PURE__ */ (() => ${whole}.${name})(); export { $${name} as ${name} };`,
      );
      return { contents: [`export default /* @__PURE__ */ ${whole};`, ...named].join('\n') };
    });
  },
};
