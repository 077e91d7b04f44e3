import { readFileSync } from 'node:fs';
import type { Plugin } from 'vite';
import manifest from '../package.json' with { type: 'json' };

/** The Open Font License asks that its text goes with every copy of a font. */
export function fontLicences(): Plugin {
  return {
    name: 'font-licences',
    generateBundle() {
      const source = Object.keys(manifest.devDependencies)
        .filter((name) => name.startsWith('@fontsource/'))
        .map((name) => `# ${name}\n\n${readFileSync(new URL(`../node_modules/${name}/LICENSE`, import.meta.url))}`)
        .join('\n');
      this.emitFile({ type: 'asset', fileName: 'font-licences.txt', source });
    },
  };
}
