import { Socket } from 'node:net';
import type { Size } from '../../protocol/pane.ts';
import { environmentBlock, type Invocation, wholeLine } from './command-line.ts';
import { foregroundAmong } from './foreground.ts';
import { endJob, membersOf, startJob } from './jobs.ts';
import { pipePair } from './pipes.ts';
import { describe } from './processes.ts';
import { addressOf, checked, type Handle, outputOf, signalled, win32 } from './win32.ts';

const PSEUDOCONSOLE_ATTRIBUTE = 0x2_0016;
const [SUSPENDED, UNICODE_ENVIRONMENT, EXTENDED_STARTUP, OWN_STANDARD_HANDLES] = [4, 0x400, 0x8_0000, 0x100];

/** How long programs have to end by themselves once their console has gone. */
const GRACE_MS = 3000;

const packed = ({ cols, rows }: Size) => cols + rows * 0x1_0000;
const wide = (text: string) => Buffer.from(`${text}\0`, 'utf16le');

/** A pseudoconsole, and the processes on it. */
export class ConPty {
  readonly input: Socket;
  readonly output: Socket;
  #console: Handle;
  #leader = 0;

  constructor(size: Size) {
    const [input, output, made] = [pipePair(), pipePair(), [0] as [number]];
    const failure = win32.createConsole(packed(size), input.theirs, output.theirs, 0, made);
    for (const { theirs } of [input, output]) win32.close(theirs);
    // An error is always followed by `close`.
    this.input = new Socket({ fd: input.ours, readable: false }).on('error', () => {});
    this.output = new Socket({ fd: output.ours, writable: false }).on('error', () => {});
    this.#console = made[0];
    if (failure === 0) return;
    for (const socket of [this.input, this.output]) socket.destroy();
    throw new Error(`CreatePseudoConsole failed with 0x${(failure >>> 0).toString(16)}`);
  }

  get foreground(): number {
    const members = membersOf(this.#leader).flatMap((pid) => describe(pid, this.#leader) ?? []);
    return foregroundAmong(members, this.#leader);
  }

  start(invocation: Invocation, cwd: string, env: Record<string, string>): { pid: number; exited: Promise<number> } {
    const attributes = Buffer.alloc(256);
    checked('InitializeProcThreadAttributeList', win32.startAttributes(attributes, 1, 0, [attributes.length]));
    win32.setAttribute(attributes, 0, PSEUDOCONSOLE_ATTRIBUTE, this.#console, 8, null, null);
    // STARTUPINFOEXW. Its standard handles are left empty, or the program would be given the server's.
    const startup = Buffer.alloc(112);
    startup.writeUInt32LE(startup.length);
    startup.writeUInt32LE(OWN_STANDARD_HANDLES, 60);
    startup.writeBigUInt64LE(addressOf(attributes), 104);
    const [line, variables, made] = [wide(wholeLine(invocation)), wide(environmentBlock(env)), Buffer.alloc(24)];
    const flags = SUSPENDED | UNICODE_ENVIRONMENT | EXTENDED_STARTUP;
    try {
      const { program } = invocation;
      checked('CreateProcess', win32.createProcess(program, line, null, null, 0, flags, variables, cwd, startup, made));
    } finally {
      win32.endAttributes(attributes);
    }
    const [process, thread, pid] = [made.readInt32LE(0), made.readInt32LE(8), made.readUInt32LE(16)];
    try {
      startJob(pid, process);
      win32.resume(thread);
    } catch (error) {
      win32.terminate(process, 1);
      throw error;
    } finally {
      win32.close(thread);
    }
    this.#leader = pid;
    const exited = signalled(process).then(() => {
      const code = outputOf('GetExitCodeProcess', (out) => win32.exitCode(process, out));
      this.hangUp();
      setTimeout(() => endJob(pid), GRACE_MS);
      return code;
    });
    return { pid, exited };
  }

  copyTo(address: number, bytes: Buffer): void {
    win32.copy(address, bytes, bytes.length);
  }

  resize(size: Size): void {
    if (this.#console) win32.resizeConsole(this.#console, packed(size));
  }

  /** Tells its programs to end. The output ends after their last words. */
  hangUp(): void {
    // It waits until those have been read, which only this thread can do.
    if (this.#console) win32.closeConsole.async(this.#console, () => {});
    this.#console = 0;
  }
}
