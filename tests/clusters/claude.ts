import { claude } from '../rig/agents/clis/claude.ts';
import { entryOf, isInstalled } from '../rig/agents/installation.ts';

/** What an image needs for Claude Code, if that has been installed. */
export const claudePrograms = () =>
  isInstalled(claude) ? { '/bin/claude': entryOf(claude), '/bin/bash': '/bin/bash' } : {};
