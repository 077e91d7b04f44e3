// Each CLI states:
// - `package`, `version`, and `entry` (its path under node_modules), run by `runtime` if it is not a native program;
// - `npmArguments` and `unpack`, where a plain install is not enough;
// - `setup`, which gives the files for its home directory, its environment and any flags;
// - its `protocol`, and the `tools` calls that the markers need;
// - `injected`, matching text it sends in the user's name, and `wrapper`, matching what it puts around a prompt;
// - `sideReply`, the step that answers a request of its own, such as one for a title.
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import { grok } from './grok.ts';
import { omp } from './omp.ts';
import { opencode } from './opencode.ts';
import { pi } from './pi.ts';

export const clis = [claude, codex, opencode, pi, gemini, omp, grok];
