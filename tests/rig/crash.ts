import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';

/** Has a server kill itself between two steps of an operation. Its instance must be given `env`. */
export function createCrashes() {
  const folder = mkdtempSync(join(tmpdir(), 'paddock-crash-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'point');
  const reached = () => (existsSync(file) && /^crashed at (.*)/.exec(readFileSync(file, 'utf8'))?.[1]) || null;
  return {
    env: { PADDOCK_TEST_CRASH: file },

    /**
     * Runs `operation`, with a crash at a point: one that is named, or the nth that the server passes. Gives the name of
     * the point once the next server is up, or null if it was not reached.
     */
    async during(instance, point, operation) {
      const { pid } = await instance.status();
      writeFileSync(file, `${point}`);
      await operation();
      const name = reached();
      rmSync(file);
      if (name) await expect.poll(async () => (await instance.status()).pid).not.toBe(pid);
      return name;
    },
  };
}
