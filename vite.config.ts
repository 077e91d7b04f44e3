import type { ClientRequest, IncomingMessage } from 'node:http';
import { fileURLToPath } from 'node:url';
import react from '@vitejs/plugin-react';
import { defineConfig, type ProxyOptions } from 'vite';
import { fontLicences } from './scripts/font-licences.ts';
import { subsetSymbols } from './scripts/subset-symbols.ts';

const fromRoot = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** Only the dev server's own pages pass as the target's, so the target still refuses every other origin. */
function proxyTo(target: string): Record<string, ProxyOptions> {
  const { host, origin } = new URL(target);
  const vouch = (outgoing: ClientRequest, { headers }: IncomingMessage) => {
    const own = headers.origin
      ? headers.origin === `http://${headers.host}`
      : headers['sec-fetch-site'] === 'same-origin';
    if (!own) return;
    outgoing.setHeader('host', host);
    outgoing.setHeader('origin', origin);
  };
  const options: ProxyOptions = {
    target,
    configure(proxy) {
      proxy.on('proxyReq', vouch);
      proxy.on('proxyReqWs', vouch);
    },
  };
  return { '/ws': { ...options, ws: true }, '^/session$': options };
}

const devTarget = process.env.PADDOCK_DEV_TARGET;

export default defineConfig({
  root: fromRoot('src/apps/web'),
  plugins: [react(), subsetSymbols(), fontLicences()],
  server: { host: '127.0.0.1', proxy: devTarget ? proxyTo(devTarget) : undefined },
  build: {
    outDir: fromRoot('dist/web'),
    emptyOutDir: true,
    // The content security policy allows no inlined font.
    assetsInlineLimit: 0,
    // React and xterm.js, which the first screen needs, come to more than the default.
    chunkSizeWarningLimit: 900,
  },
});
