// The two scripts that start a sandbox: one on the host, and one as the first thing inside. The host never writes in a
// sandbox's home, where any name may have been made a link, so the inner script does that.

import { join, quote } from 'shlex';

const SHARE_EVERY_S = 2;

export interface InnerScript {
  /** Files of a folder that are copied over those of the home. */
  seed: { folder: string; files: string[] } | null;
  /** Words that start the relay, which prints its port. */
  relay: string[] | null;
  /** Whether programs have a network of their own, and so are not sent to the proxy. */
  direct: boolean;
  /** Files of the home that are kept in a folder that sandboxes share. */
  shared: { folder: string; files: string[] } | null;
}

/**
 * An agent may replace a link to its credentials when it refreshes them, so a real file is moved back. That cannot wait
 * for its exit: it stays while in review, and the old credentials may no longer work.
 */
function share({ folder, files }: NonNullable<InnerScript['shared']>): string {
  const calls = files.map((file) => `share_one "$HOME"/${join([file, `${folder}/${file.replaceAll('/', '_')}`])}`);
  return `share_one() {
  [ ! -L "$1" ] || return 0
  if [ -s "$1" ] && { [ ! -e "$2" ] || [ "$1" -nt "$2" ]; }; then cp -p "$1" "$2.$$" && mv "$2.$$" "$2" || return; fi
  if [ -e "$2" ]; then mkdir -p "\${1%/*}" && ln -sf "$2" "$1"; fi
}
share() { ${calls.join('; ')}; }
share
(trap '' TSTP; while sleep ${SHARE_EVERY_S} && kill -0 $$; do share; done) >/dev/null 2>&1 &`;
}

const startRelay = (relay: string[]) => `port=$(${join(relay)} &)
[ -n "$port" ] || { echo 'Paddock: the network of this sandbox did not start.' >&2; exit 125; }`;

const USE_RELAY = `http_proxy=http://127.0.0.1:$port no_proxy=localhost,127.0.0.1,::1
export http_proxy https_proxy=$http_proxy HTTP_PROXY=$http_proxy HTTPS_PROXY=$http_proxy no_proxy NO_PROXY=$no_proxy NODE_USE_ENV_PROXY=1`;

/** It stays, as a container's first process must in order to collect orphans. */
export const innerScript = ({ seed, relay, direct, shared }: InnerScript): string =>
  [
    'trap : INT QUIT',
    '[ -z "$PADDOCK_SIZE" ] || stty $PADDOCK_SIZE; unset PADDOCK_SIZE',
    seed ? `(cd && rm -rf ${join(seed.files)} && cp -R ${quote(seed.folder)}/. .) || exit 125` : '',
    shared ? share(shared) : '',
    relay ? startRelay(relay) : '',
    relay && !direct ? USE_RELAY : '',
    '"$@"; code=$?',
    shared ? 'kill $!; share' : '',
    'exit $code\n',
  ].join('\n');

/** The proxy reads a pipe that this shell alone holds open, and so ends with it, however that dies. */
export function outerScript(enter: string[], proxy: { folder: string; command: string[] } | null): string {
  if (!proxy) return `exec ${join(enter)} "$@"\n`;
  const lifeline = quote(`${proxy.folder}/lifeline`);
  return `[ -p ${lifeline} ] || command -p mkfifo ${lifeline} || exit 125
exec 9<>${lifeline}
proxy=$(cd ${quote(proxy.folder)} && exec ${join(proxy.command)} <lifeline 9>&- 2>/dev/null &)
[ -n "$proxy" ] || { echo 'Paddock: the proxy of this sandbox did not start.' >&2; exit 125; }
trap : INT QUIT
${join(enter)} "$@" 9>&-
exit
`;
}

/** Starts a remote sandbox's link with no command. Until that has connected, keys go nowhere, and `away` says so. */
export const rejoinScript = (enter: string[], proxy: Parameters<typeof outerScript>[1], away: string): string =>
  `printf 'Its sandbox is being rejoined.' >${quote(away)}\n${outerScript(enter, proxy)}`;
