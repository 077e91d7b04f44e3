import { createTwoFilesPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { indexNow, marksOf } from './hunks.ts';

const GAP = 'same\n'.repeat(8);

/** A diff that adds those of some blocks that are `kept`. The others have been staged, or else discarded. */
function marks(blocks, kept, staged) {
  const text = (has) => GAP + blocks.map((block, index) => `${has(index) ? block : ''}${GAP}end\n${GAP}`).join('');
  const before = text((index) => staged && !kept.includes(index));
  const after = text((index) => staged || kept.includes(index));
  const patch = createTwoFilesPatch('a', 'a', before, after, '', '', { context: 3 });
  return marksOf(Buffer.from(`diff --git a/a b/a\n${patch}`));
}

test('a number means the hunk that was shown or none, and always that one if no other reads alike', () => {
  const blocks = fc.array(fc.constantFrom('a\n', 'b\n', 'c\nc\n', 'd\n'.repeat(17)), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(blocks, fc.subarray([0, 1, 2, 3, 4]), fc.boolean(), (blocks, chosen, staged) => {
      const kept = chosen.filter((index) => index < blocks.length);
      const [shown, now] = [marks(blocks, [...blocks.keys()], staged), marks(blocks, kept, staged)];
      expect([shown.length, now.length]).toEqual([blocks.length, kept.length]);
      for (const [index, block] of blocks.entries()) {
        const isUnique = blocks.indexOf(block) === blocks.lastIndexOf(block);
        expect(isUnique ? [kept.indexOf(index)] : [kept.indexOf(index), -1]).toContain(indexNow(shown, index, now));
      }
    }),
  );
});
