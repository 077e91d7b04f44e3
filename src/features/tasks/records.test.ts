import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TASK_STATUSES } from '../../protocol/task.ts';
import { TaskRecords } from './records.ts';

test('the queue, the running tasks and the branches are always what a scan of all tasks would give', () => {
  const step = fc.tuple(fc.nat(5), fc.constantFrom(...TASK_STATUSES, 'queued', 'removed'));
  fc.assert(
    fc.property(fc.array(step, { maxLength: 40 }), (steps) => {
      const records = new TaskRecords({ all: () => [], put() {} }, { publish() {} });
      for (const [time, [number, status]] of steps.entries()) {
        const [id, createdAt] = [`${number}`, new Date(time).toISOString()];
        if (!records.get(id))
          records.put({ id, branch: id, prompt: '', status: 'queued', createdAt, own: { main: '/', batch: null } });
        else if (status === 'removed') records.remove(id);
        else records.put({ ...records.get(id), status });
        const having = (wanted) => records.all.filter((task) => task.status === wanted).map((task) => task.id);
        expect(records.due(3, () => false)).toEqual(
          having('queued').slice(0, Math.max(0, 3 - having('running').length)),
        );
        expect(records.onBranch('/', id)).toEqual(records.all.filter((task) => task.id === id));
      }
    }),
  );
});
