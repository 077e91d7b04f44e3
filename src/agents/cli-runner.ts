import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { withoutMarkers } from '../panes/environment.ts';
import type { LoginEnvironment } from '../platform/login-environment.ts';
import { signal } from '../platform/processes.ts';
import { asProgram, type Environment } from '../platform/programs.ts';
import { SYSTEM } from '../platform/system.ts';
import { ONE_SHOT_FOLDER, type RunCli } from './adapter.ts';
import { AGENT_MARKERS } from './adapters.ts';
import { locate, writeFiles } from './launch.ts';
import type { Profile } from './profiles.ts';

const TIMEOUT_MS = 30_000;
const MOST_OUTPUT = 16 * 1024 * 1024;

interface RunnerOptions {
  env?: Environment | undefined;
  timeoutMs?: number;
}

/** Runs an agent's CLI outside any pane. */
export class CliRunner {
  constructor(
    private readonly login: LoginEnvironment,
    private readonly stateFolder: string,
  ) {}

  /** It runs in the home directory, with the login environment unless a caller's is given. */
  runner(profile: Profile, { env: callerEnv, timeoutMs = TIMEOUT_MS }: RunnerOptions = {}): RunCli {
    return async (args, { input = '', until, env: added, files } = {}) => {
      const { command, env } = await locate(profile, callerEnv ?? (await this.login.get()), this.login);
      const started = asProgram([...command, ...args], env);
      const cwd = files ? join(this.stateFolder, ONE_SHOT_FOLDER) : homedir();
      if (files) {
        mkdirSync(cwd, { recursive: true, mode: 0o700 });
        writeFiles(cwd, files);
      }
      const child = spawn(started.program, started.args, {
        cwd,
        env: { ...withoutMarkers(env, AGENT_MARKERS), PWD: cwd, ...added },
        detached: SYSTEM.posix,
        ...started.options,
      });
      let timer: NodeJS.Timeout;
      return new Promise<string>((resolve, reject) => {
        let [output, errors] = ['', ''];
        timer = setTimeout(() => reject(new Error(`no answer in ${timeoutMs / 1000} s`)), timeoutMs);
        child.stdout.setEncoding('utf8').on('data', (text) => {
          output += text;
          if (output.length > MOST_OUTPUT) reject(new Error('over 16 MB of output'));
          else if (until?.test(output)) resolve(output);
        });
        child.stderr.setEncoding('utf8').on('data', (text) => {
          errors = (errors + text).slice(-500);
        });
        child
          .on('error', reject)
          .on('close', (code) =>
            code === 0
              ? resolve(output)
              : reject(new Error(errors.trim() || output.slice(-500).trim() || `exit code ${code}`)),
          );
        child.stdin.on('error', () => {})[until ? 'write' : 'end'](input);
      }).finally(() => {
        clearTimeout(timer);
        if (child.pid && child.exitCode === null) signal(-child.pid, 'SIGKILL');
      });
    };
  }
}
