import { execFile } from 'node:child_process';
import type { Environment } from '../../platform/programs.ts';

const LIMITS = { timeout: 60_000, maxBuffer: 256 * 1024 * 1024 };

export interface GitRun {
  args: string[];
  cwd: string;
  env: Environment;
  input: string | Uint8Array | undefined;
}

/** Plain data, which can pass between processes. */
export interface GitResult {
  output: Buffer;
  stderr: string;
  /** `code` is git's exit code, or says why it gave none. */
  failure: { code: unknown; message: string } | null;
}

export function runHere({ args, cwd, env, input }: GitRun): Promise<GitResult> {
  const failureOf = ({ code, message }: { code?: unknown; message: string }) => ({ code, message });
  return new Promise<GitResult>((resolve) => {
    const options = { ...LIMITS, cwd, env, encoding: 'buffer' } as const;
    const child = execFile('git', args, options, (error, output, stderr) =>
      resolve({ output, stderr: `${stderr}`, failure: error && failureOf(error) }),
    );
    child.stdin?.on('error', () => {}).end(input);
  }).catch((error) => ({ output: Buffer.alloc(0), stderr: '', failure: failureOf(error) }));
}
