import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TASK_STATUSES } from '../../../../protocol/task.ts';
import { columnsOf, filtered } from './sorting.ts';

const time = fc.nat(50).map((seconds) => new Date(seconds * 1000).toISOString());
const tasks = fc.array(
  fc.record({
    id: fc.uuid(),
    title: fc.string(),
    branch: fc.string(),
    agent: fc.constantFrom(null, 'claude'),
    project: fc.constantFrom('/a', '/b'),
    status: fc.constantFrom(...TASK_STATUSES),
    createdAt: time,
    statusSince: time,
  }),
);

test('each task of the project is in the column of its status, once, and the queue is oldest first', () => {
  fc.assert(
    fc.property(tasks, fc.constantFrom('', '/a'), (all, project) => {
      const columns = columnsOf(filtered(all, { project, text: ' ' }));
      for (const status of TASK_STATUSES) {
        const wanted = all.filter((task) => task.status === status && task.project.startsWith(project));
        expect(columns[status].map(({ id }) => id).sort()).toEqual(wanted.map(({ id }) => id).sort());
      }
      const queue = columns.queued.map(({ createdAt }) => createdAt);
      expect(queue).toEqual(queue.toSorted());
    }),
  );
});

test('a task is found by its own title in any case, whatever characters that has', () => {
  fc.assert(
    fc.property(tasks, (all) => {
      for (const task of all) expect(filtered(all, { project: '', text: task.title.toUpperCase() })).toContain(task);
    }),
  );
});
