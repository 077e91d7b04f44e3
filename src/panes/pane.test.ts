import { EventEmitter } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { CLOSED } from '../platform/native-interface.ts';
import { Journal } from './journal.ts';
import { Pane } from './pane.ts';
import { Pumps } from './pump.ts';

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

test("a killed wrapper's code stands, also if the pty's end is only read after it", () => {
  const journal = new Journal(null, { cols: 80, rows: 24 }, () => {});
  const pty = { read: () => CLOSED, resize() {}, discardInput() {}, close() {} };
  const record = { exitCode: null, scheme: 'dark' };
  const pane = new Pane({ record, journal, pty, pumps: new Pumps(), endingFile: '', folder: null });
  onTestFinished(() => pane.close());
  const wrapper = new EventEmitter();
  pane.started(wrapper);
  wrapper.emit('exit', null, 'SIGTERM');
  expect(record.exitCode).toBe(143);
});
