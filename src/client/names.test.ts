import { expect, test } from 'vitest';
import { taskNote } from './names.ts';

const task = { id: 't1', title: 'Fix the login', branch: 'fix-login' };

test.each([
  ['an agent has its branch', { label: task.title, task }, { kind: 'branch', text: 'fix-login' }],
  ['a shell has its task', { label: 'tansy', task }, { kind: 'task', text: 'Fix the login' }],
  ['a branch that is the title is not repeated', { label: 'fix-login', task: { ...task, title: 'fix-login' } }, null],
])('in a task, %s', (_, pane, note) => {
  expect(taskNote(pane)).toEqual(note);
});
