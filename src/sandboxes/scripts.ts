// The two scripts that start a sandbox: one on the host, and one as the first thing inside. The host never writes in a
// sandbox's home, where any name may have been made a link, so the inner script does that.

import { join, quote } from 'shlex';

export interface Inside {
  /** Files of a folder that are copied over those of the home. */
  seed: { folder: string; files: string[] } | null;
  /** Words that start the relay, which prints its port. */
  relay: string[] | null;
  /** Files of the home that are kept in a folder that sandboxes share. */
  shared: { folder: string; files: string[] } | null;
}

/** An agent may replace a link to its credentials when it refreshes them, so a real file is moved back. */
const share = ({ folder, files }: NonNullable<Inside['shared']>) => `share() {
  for file in ${join(files)}; do
    own="$HOME/$file" kept=${quote(folder)}/$(echo "$file" | tr / _)
    mkdir -p "\${own%/*}"
    if [ -f "$own" ] && [ ! -L "$own" ] && { [ ! -e "$kept" ] || [ "$own" -nt "$kept" ]; }; then cp -p "$own" "$kept"; fi
    if [ -e "$kept" ]; then ln -sf "$kept" "$own"; fi
  done
}
share`;

const startRelay = (relay: string[]) => `port=$(${join(relay)} &)
[ -n "$port" ] || { echo 'Paddock: the network of this sandbox did not start.' >&2; exit 125; }
http_proxy=http://127.0.0.1:$port no_proxy=localhost,127.0.0.1,::1
export http_proxy https_proxy=$http_proxy HTTP_PROXY=$http_proxy HTTPS_PROXY=$http_proxy no_proxy NO_PROXY=$no_proxy NODE_USE_ENV_PROXY=1`;

/** It stays, as a container's first process must in order to collect orphans. */
export const innerScript = ({ seed, relay, shared }: Inside): string =>
  [
    'trap : INT QUIT',
    '[ -z "$PADDOCK_SIZE" ] || stty $PADDOCK_SIZE; unset PADDOCK_SIZE',
    seed ? `(cd && rm -rf ${join(seed.files)} && cp -R ${quote(seed.folder)}/. .) || exit 125` : '',
    shared ? share(shared) : '',
    relay ? startRelay(relay) : '',
    '"$@"; code=$?',
    shared ? 'share' : '',
    'exit $code\n',
  ].join('\n');

export function outerScript(enter: string[], proxy: { folder: string; command: string[] } | null): string {
  if (!proxy) return `exec ${join(enter)} "$@"\n`;
  return `proxy=$(cd ${quote(proxy.folder)} && exec ${join(proxy.command)} 2>/dev/null &)
[ -n "$proxy" ] || { echo 'Paddock: the proxy of this sandbox did not start.' >&2; exit 125; }
trap 'kill $proxy 2>/dev/null' EXIT
trap : INT QUIT
${join(enter)} "$@"
`;
}
