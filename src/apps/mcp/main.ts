// The MCP server as a launch adds it: one file that needs nothing of the package, and takes the tool socket's path.

import { serveInPane } from './server.ts';

serveInPane(process.argv[2] ?? '');
