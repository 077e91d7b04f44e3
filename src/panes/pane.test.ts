import { EventEmitter } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { Journal } from './journal.ts';
import { Pane } from './pane.ts';

test("a late word of the last program's exit does not end the next one", () => {
  const journal = new Journal(null, { cols: 80, rows: 24 }, () => {});
  const pane = new Pane({
    record: { exitCode: null, scheme: 'dark' },
    journal,
    pty: null,
    endingFile: '',
    folder: null,
  });
  onTestFinished(() => pane.close());
  const [last, next] = [new EventEmitter(), new EventEmitter()];
  pane.started(last);
  pane.started(next);
  last.emit('exit', null, 'SIGHUP');
  expect(pane.record.exitCode).toBe(null);
  next.emit('exit', 3, null);
  expect(pane.record.exitCode).toBe(3);
});
