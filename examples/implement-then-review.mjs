// One agent does a job in a checkout of its own, another reviews the diff, and the first deals with the review.
//   node implement-then-review.mjs claude codex fix-login "Make the login form keep its email after an error"

import { connect } from 'paddock';
import { ask } from './ask.mjs';

const [implementer, reviewer, branch, job] = process.argv.slice(2);
if (!branch || !job) {
  console.error('Usage: node implement-then-review.mjs IMPLEMENTER REVIEWER BRANCH JOB');
  process.exit(2);
}
const paddock = await connect({ label: 'the review example' });
const { api } = paddock;

try {
  const author = await api.panes.create({ cwd: process.cwd(), agent: implementer, worktree: { branch } });
  console.log(`## Implemented\n\n${await ask(paddock, author, job)}\n`);

  const { bytes, tooLarge } = await api.review.diff({ checkout: author.cwd, scope: 'base', paths: [] });
  if (bytes.length === 0) throw new Error(tooLarge ? 'The diff is too large.' : `${author.name} changed nothing.`);
  const critic = await api.panes.create({ cwd: author.cwd, agent: reviewer });
  const review = await ask(
    paddock,
    critic,
    `Review this diff, and change nothing.\n\n${new TextDecoder().decode(bytes)}\nThe job was: ${job}\n\n` +
      'List what must be fixed, or say only APPROVED.',
  );
  await api.panes.stop({ pane: critic.id });
  console.log(`## Review\n\n${review}\n`);

  if (review.trim() !== 'APPROVED')
    console.log(`## Revised\n\n${await ask(paddock, author, `Deal with this review.\n\n${review}`)}\n`);
  console.log(`The work is in ${author.cwd}, and ${author.name} is still there. Nothing has been merged.`);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
} finally {
  await paddock.close();
}
