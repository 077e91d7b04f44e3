// Each CLI states:
// - `package`, `version`, and `entry` (its path under node_modules), run by `runtime` if it is not a native program;
// - `setup`, which gives the files for its home directory, its environment and any flags;
// - `headless`, the arguments that come before the prompt of a non-interactive run;
// - its `protocol`, and the `tools` calls that the markers need;
// - `injected`, matching text it sends in the user's name, and `sideReply`, the answer to a request of its own.
import { claude } from './claude.ts';
import { codex } from './codex.ts';

export const clis = [claude, codex];
