import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../protocol/errors.ts';
import type { Size } from '../protocol/pane.ts';
import { Engine } from '../terminal/engine.ts';
import { OutputBuffer } from './output-buffer.ts';
import { ScreenFile } from './screen-file.ts';

/** A longer journal is folded into a snapshot. Less would pause a flooding pane often; more would restore slowly. */
const LONGEST_JOURNAL = 32 * 1024 * 1024;

/** A snapshot holds up every echo for some milliseconds, so up to this length it waits for a pause in typing. */
const LONGEST_WHILE_TYPING = 4 * LONGEST_JOURNAL;

/** A parked pane's journal may be this long, which replays in about the time that a snapshot takes to load. */
const LONGEST_PARKED_JOURNAL = 1024 * 1024;

const RETRY_MS = 5000;

export interface SavedScreen {
  path: string;
  /** Where in the pane's output the file ends, and the output after that. */
  position: number;
  rest: Uint8Array;
}

/** Keeps enough of a pane's output, in a folder, to rebuild its screen after the server or the engine is gone. */
export class Journal {
  readonly outputBuffer: OutputBuffer;
  /** Null while the disk lacks something, so that the engine in memory is the only whole copy. */
  #file: ScreenFile | null;
  /** The file as it was found, if output is missing after it. */
  #stale: ScreenFile | null = null;
  #failedAt = 0;

  /** With a null `folder` nothing is saved. `report` hears why saving fails, and null when it works again. */
  constructor(
    private readonly folder: string | null,
    private readonly blank: Size,
    private readonly report: (failure: string | null) => void,
    private readonly reportDamage: () => void = () => {},
  ) {
    const outputBuffer = new OutputBuffer(folder && join(folder, 'landing'));
    const file = folder === null ? null : ScreenFile.open(join(folder, 'screen'));
    // The last server may have died between saving the output buffer and emptying it.
    if (file && file.end > outputBuffer.start && file.end >= outputBuffer.committed) outputBuffer.restartAt(file.end);
    this.outputBuffer = outputBuffer;
    this.#file = file && file.end >= outputBuffer.start ? file : null;
    if (!this.#file) this.#stale = file;
    if (outputBuffer.damaged || (folder && !file && existsSync(join(folder, 'screen')))) reportDamage();
    if (!file && outputBuffer.end === 0) this.#write(blank, true);
  }

  get size(): Size {
    const { cols, rows } = (this.#file ?? this.#stale)?.header ?? this.blank;
    return { cols, rows };
  }

  /** The screen after all the output that has been acted on. What cannot be read is left out. */
  restore(): Engine {
    const engine = this.#restoreFile() ?? Engine.create(this.size);
    engine.write(this.outputBuffer.settled);
    return engine;
  }

  /** What another thread needs to rebuild the screen. Null unless the disk has all of it. */
  saved(): SavedScreen | null {
    const { folder, outputBuffer } = this;
    if (folder === null || !outputBuffer.lasting) return null;
    const saved = {
      path: join(folder, 'screen'),
      position: outputBuffer.start,
      rest: new Uint8Array(outputBuffer.settled),
    };
    outputBuffer.release();
    return saved;
  }

  /** Moves what the output buffer holds to the file. */
  flush(engine: Engine, { typing }: { typing: boolean }): void {
    const { outputBuffer } = this;
    if (this.#file && this.#file.journalBytes < (typing ? LONGEST_WHILE_TYPING : LONGEST_JOURNAL)) {
      this.#attempt(() => this.#file?.append(outputBuffer.settled, outputBuffer.start));
    } else if (this.#file || Date.now() - this.#failedAt > RETRY_MS) this.#write(engine, false);
    outputBuffer.restartAt(outputBuffer.end);
  }

  /** Saves the screen as it is now, as a change that the output does not show, such as a resize, requires. */
  checkpoint(engine: Engine, { portable = false } = {}): void {
    this.#write(engine, portable);
    this.outputBuffer.restartAt(this.outputBuffer.end);
  }

  /** Tidies up while the pane is quiet. Returns whether the engine could be dropped without loss. */
  settle(engine: Engine): boolean {
    if (!this.#file?.portable || this.#file.journalBytes > LONGEST_PARKED_JOURNAL) {
      this.checkpoint(engine, { portable: true });
    }
    return this.#file !== null && this.outputBuffer.lasting;
  }

  #restoreFile(): Engine | undefined {
    const file = this.#file ?? this.#stale;
    for (const fromText of [false, true]) {
      try {
        return file?.restore(this.outputBuffer.start, { fromText });
      } catch {
        // The next save replaces it.
        [this.#file, this.#stale] = [null, file];
        this.reportDamage();
      }
    }
    return undefined;
  }

  #write(screen: Engine | Size, portable: boolean): void {
    const { folder } = this;
    // A snapshot cannot hold a half-received sequence that is very long. The next one will do.
    if (folder === null || (screen instanceof Engine && screen.continuation() === null)) {
      this.#file = null;
      return;
    }
    this.#attempt(() => {
      this.#file = ScreenFile.write(join(folder, 'screen'), screen, { position: this.outputBuffer.end, portable });
      this.#stale = null;
      this.report(null);
    });
  }

  #attempt(save: () => void): void {
    try {
      save();
    } catch (error) {
      this.#file = null;
      this.#failedAt = Date.now();
      this.report(messageOf(error));
    }
  }
}
