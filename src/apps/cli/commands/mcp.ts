import type { Command } from 'commander';
import { instancePaths } from '../../../platform/paths.ts';
import { CREDENTIAL_VARIABLE } from '../../../protocol/messages.ts';
import { connectToAnyVersion } from '../connect.ts';

export function mcpCommand(program: Command): void {
  program
    .command('mcp')
    .summary('serve the MCP tools on stdio')
    .description('Serves the MCP tools on stdio. Outside a pane it offers only those that read.')
    .action(async () => {
      const { serveInPane, serveOutside } = await import('../../mcp/server.ts');
      if (process.env[CREDENTIAL_VARIABLE]) serveInPane(instancePaths().toolSocket);
      else serveOutside(connectToAnyVersion);
      await new Promise(() => {});
    });
}
