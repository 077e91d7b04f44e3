import { createInterface, type Interface } from 'node:readline';
import { PaddockError } from '../../../protocol/errors.ts';
import { printable } from '../../../protocol/text.ts';

export const cancelled = () => new PaddockError('refused', 'Cancelled. Nothing was started.');

/** Questions that are answered by a line each. `q`, or the end of input, cancels. */
export class Questions {
  #reader: { input: Interface; lines: AsyncIterator<string> } | undefined;

  say(...lines: string[]): void {
    process.stdout.write(`${lines.map(printable).join('\n')}\n`);
  }

  /** Asks until `read` makes something of the answer, which it gets in lower case. */
  async ask<T>(question: string, read: (answer: string) => T | undefined): Promise<T> {
    if (!this.#reader) {
      const input = createInterface({ input: process.stdin, terminal: false });
      this.#reader = { input, lines: input[Symbol.asyncIterator]() };
    }
    for (;;) {
      process.stdout.write(`${printable(question)} `);
      const { done, value } = await this.#reader.lines.next();
      const answer = done ? 'q' : value.trim().toLowerCase();
      if (answer === 'q') throw cancelled();
      const result = read(answer);
      if (result !== undefined) return result;
    }
  }

  yesOrNo(question: string, usual?: boolean): Promise<boolean> {
    const answers = new Map(Object.entries({ '': usual, y: true, yes: true, n: false, no: false }));
    return this.ask(`${question} [${usual ? 'Y' : 'y'}/${usual === false ? 'N' : 'n'}]`, (answer) =>
      answers.get(answer),
    );
  }

  close(): void {
    this.#reader?.input.close();
  }
}
