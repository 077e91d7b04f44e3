// Writes the pages of docs/ that are generated.

import { writeFileSync } from 'node:fs';
import * as agentSupport from './generate-agent-table.ts';
import * as cliReference from './generate-cli-reference.ts';

for (const { PAGE, page } of [agentSupport, cliReference]) writeFileSync(PAGE, page);
