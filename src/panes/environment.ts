import type { Environment } from '../platform/programs.ts';
import { SYSTEM } from '../platform/system.ts';
import { PANE_VARIABLE } from './process-tree.ts';

/** Variables by which a program says "you are running inside me". A final `*` stands for any ending. */
const MARKERS = `
  PADDOCK_PANE PADDOCK_CREDENTIAL PADDOCK_REPORT* PADDOCK_PORT* TMUX TMUX_PANE STY WINDOW TERMCAP ZELLIJ ZELLIJ_PANE_ID ZELLIJ_SESSION_NAME HERDR_* CMUX_*

  TERM_PROGRAM* TERM_SESSION_ID TERM_FEATURES TERMINAL_EMULATOR LC_TERMINAL* ITERM_* KITTY_* WEZTERM_* GHOSTTY_*
  ALACRITTY_* KONSOLE_* GNOME_TERMINAL_* VTE_VERSION WT_SESSION WT_PROFILE_ID WARP_* WINDOWID XTERM_VERSION
  COLORFGBG COLUMNS LINES GPG_TTY SSH_TTY SHLVL OLDPWD _

  VSCODE_* ELECTRON_RUN_AS_NODE NVIM NVIM_LISTEN_ADDRESS VIM_TERMINAL VIM_SERVERNAME INSIDE_EMACS ZED_TERM
  CURSOR_TRACE_ID CURSOR_AGENT CURSOR_CLI

  AI_AGENT AGENT AUGMENT_AGENT CLINE_ACTIVE GOOSE_TERMINAL

  npm_command npm_execpath npm_node_execpath npm_lifecycle_* npm_package_* npm_config_local_prefix INIT_CWD`
  .trim()
  .split(/\s+/);

export function withoutMarkers(base: Environment, agentMarkers: readonly string[]): Environment {
  const patterns = [...MARKERS, ...agentMarkers];
  // This helper asks the editor window that set it, and fails without the variables that name that window.
  if (base.VSCODE_GIT_ASKPASS_MAIN) patterns.push('GIT_ASKPASS');
  // npm hands its whole configuration to a script that it runs, and version managers refuse to load with that set.
  if (base.npm_lifecycle_event) patterns.push('npm_config_*');
  const marker = new RegExp(`^(?:${patterns.join('|').replaceAll('*', '.*')})$`);
  return Object.fromEntries(Object.entries(base).filter(([name]) => !marker.test(name)));
}

/** A pane's environment: `base`, with Paddock's own variables. */
export function paneEnvironment(base: Environment, pane: string): Environment {
  const { PADDOCK_HOME } = process.env;
  const { locale } = SYSTEM;
  return {
    ...(locale && !base.LC_ALL && !base.LC_CTYPE && { LANG: locale }),
    ...base,
    ...(PADDOCK_HOME && { PADDOCK_HOME }),
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
    [PANE_VARIABLE]: pane,
  };
}
