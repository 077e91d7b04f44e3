// The log of a job of GitHub Actions.

import { hasCode } from '../../protocol/errors.ts';
import { printableLines } from '../../protocol/text.ts';
import { type GhContext, gh } from './gh.ts';

const SHOWN_LINES = 80;

const TIME = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?/;

/** `gh run view` starts each line with these. */
const JOB_AND_STEP = /^[^\t\n]*\t[^\t\n]*\t/gm;

/** A colour, as gh spells it out. */
const SPELLED_COLOR = /\^\[\[[\d;]*m/g;

/** What leads up to a job's last error. Clean-up steps follow that, and say nothing of the cause. */
export function failureIn(log: string): string {
  const lines = log.trimEnd().split(/\r?\n/);
  const end = lines.findLastIndex((line) => line.includes('##[error]')) + 1 || lines.length;
  const shown = lines.slice(Math.max(0, end - SHOWN_LINES), end).map((line) => line.replace(TIME, ''));
  return printableLines(shown.join('\n')).replace(SPELLED_COLOR, '');
}

/**
 * `repository` is `OWNER/NAME`. No one command serves every gh: a recent `gh api` prints no log that has colours, and an
 * old `gh run view` looks for a job's log only in its run's archive, which may lack it.
 */
export async function readFailedLog(context: GhContext, host: string, repository: string, job: number) {
  const path = `repos/${repository}/actions/jobs/${job}/logs`;
  const log = await gh(context, ['api', path, `--hostname=${host}`]).catch(async (error) => {
    if (hasCode(error, 'limit')) throw error;
    const viewed = await gh(context, ['run', 'view', `--repo=${host}/${repository}`, `--job=${job}`, '--log']);
    if (!viewed) throw error;
    return viewed.replace(JOB_AND_STEP, '');
  });
  return failureIn(log);
}
