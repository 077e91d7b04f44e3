import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TypeAhead } from './type-ahead.ts';
import { TypingRun } from './typing.ts';

test('a run of keys arrives whole and in order, or not at all, and the run after a pause arrives', async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 10 }), fc.boolean(), async (answeredAfter, granted) => {
      const typing = new TypingRun();
      let answer = (_granted) => {};
      let [held, received, now] = [false, '', 0];
      const typeAhead = new TypeAhead(typing, {
        ready: () => held,
        ask: () =>
          new Promise((resolve) => {
            answer = resolve;
          }),
        dropped() {},
      });
      const type = (text) => {
        for (const key of text) {
          now += 200;
          typing.key(now);
          typeAhead.add(() => {
            received += key;
          });
        }
      };
      const command = 'echo rm x\r';
      type(command.slice(0, answeredAfter));
      held = granted;
      await answer(granted);
      // Also after a refusal, control can come at any moment.
      held = true;
      type(command.slice(answeredAfter));
      now += 1000;
      type('ls');
      expect(received).toBe(granted ? `${command}ls` : 'ls');
    }),
  );
});
