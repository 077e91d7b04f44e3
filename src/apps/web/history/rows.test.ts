import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rowsOf } from './rows.ts';

const agent = fc.constantFrom('claude', 'codex', 'pi');

test('each conversation is under its own agent, in order, unless that is collapsed', () => {
  fc.assert(
    fc.property(fc.array(agent), fc.uniqueArray(agent), (agents, collapsed) => {
      const conversations = agents.map((agent, id) => ({ id, agent, title: '' }));
      const rows = rowsOf(conversations, [], { groupBy: String, collapsed });
      const expected = [...new Set(agents)].sort().flatMap((agent) => {
        const ids = conversations.filter((one) => one.agent === agent).map(({ id }) => id);
        return [`${agent} ${ids.length}`, ...(collapsed.includes(agent) ? [] : ids)];
      });
      expect(rows.map((row) => row.conversation?.id ?? `${row.title} ${row.count}`)).toEqual(expected);
      expect(rowsOf(conversations, [], { groupBy: null, collapsed }).map((row) => row.conversation)).toEqual(
        conversations,
      );
    }),
  );
});
