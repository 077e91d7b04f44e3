import { execFile } from 'node:child_process';
import { readdir, readFile, readlink } from 'node:fs/promises';

const LISTENING = '0A';

export interface Listener {
  pid: number;
  port: number;
}

async function onLinux(pids: number[]): Promise<Listener[]> {
  const tables = await Promise.all(
    ['tcp', 'tcp6'].map((name) => readFile(`/proc/net/${name}`, 'utf8').catch(() => '')),
  );
  const rows = tables.flatMap((table) => table.split('\n').map((row) => row.trim().split(/ +/)));
  const ports = new Map<string, number>(
    rows
      .filter((row) => row[3] === LISTENING)
      .flatMap((row) => {
        const port = row[1]?.split(':')[1];
        return port ? [[`socket:[${row[9]}]`, Number.parseInt(port, 16)] as const] : [];
      }),
  );
  const perProcess = pids.map(async (pid) => {
    const fds = await readdir(`/proc/${pid}/fd`).catch(() => []);
    const targets = await Promise.all(fds.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => '')));
    return targets.flatMap((target) => ports.get(target) ?? []).map((port) => ({ pid, port }));
  });
  return (await Promise.all(perProcess)).flat();
}

function onDarwin(pids: number[]): Promise<Listener[]> {
  return new Promise((resolve) => {
    // It exits 1 when it finds none.
    execFile('/usr/sbin/lsof', ['-nP', '-a', '-iTCP', '-sTCP:LISTEN', '-Fpn', '-p', pids.join(',')], (_, output) => {
      const perProcess = output.split(/^p/m).slice(1);
      resolve(
        perProcess.flatMap((text) =>
          [...text.matchAll(/^n.*:(\d+)$/gm)].map(([, port]) => ({
            pid: Number.parseInt(text, 10),
            port: Number(port),
          })),
        ),
      );
    });
  });
}

/** A listener is known by its lack of a peer, since the word for its state is translated. */
export const listenersInNetstat = (output: string): Listener[] =>
  [...output.matchAll(/^ *TCP +\S+:(\d+) +\S+:0 .* (\d+)\r?$/gm)].map(([, port, pid]) => ({
    pid: Number(pid),
    port: Number(port),
  }));

const onWindows = (pids: number[]): Promise<Listener[]> =>
  new Promise((resolve) => {
    execFile('netstat.exe', ['-ano'], (_, output) =>
      resolve(listenersInNetstat(output).filter(({ pid }) => pids.includes(pid))),
    );
  });

const BY_PLATFORM: Partial<Record<NodeJS.Platform, typeof onLinux>> = { darwin: onDarwin, win32: onWindows };

/** The TCP ports that these processes listen on. */
export const listeningPorts = async (pids: number[]): Promise<Listener[]> =>
  pids.length === 0 ? [] : (BY_PLATFORM[process.platform] ?? onLinux)(pids);
