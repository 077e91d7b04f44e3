// Append only. A migration may add but not change or drop, since the build before it serves again if a new one fails.
const TABLES_BY_MIGRATION = [
  [
    'facts',
    'panes',
    'workspaces',
    'credentials',
    'activity',
    'catalogs',
    'snoozes',
    'prompts',
    'answers',
    'groups',
    'notes',
    'recipes',
    'worktrees',
    'closed',
    'quotas',
    'checkouts',
    'trust',
    'landings',
    'tasks',
    'hosts',
  ],
  ['launches', 'merges', 'batches', 'reports'],
  ['readings'],
] as const;

export type TableName = (typeof TABLES_BY_MIGRATION)[number][number];

/** The rows of the table `facts`. Each has one owner, which gives it its type. */
export type ValueName =
  | 'host'
  | 'config'
  | 'recent-names'
  | 'recent-workspaces'
  | 'agent-homes'
  | 'trash-ages'
  | 'last-main-agent'
  | 'hermes-service'
  | 'assistants'
  | 'web-ports'
  | 'serving'
  | 'push-keys'
  | 'pushed'
  | 'notified'
  | 'deleted-state';

/** For what is too much to hold in memory, and so is queried. */
const SQL_BY_MIGRATION = [
  `CREATE TABLE mail (
    id INTEGER PRIMARY KEY AUTOINCREMENT, workspace TEXT NOT NULL, sender TEXT NOT NULL, sender_name TEXT NOT NULL,
    recipient TEXT NOT NULL, recipient_name TEXT NOT NULL, thread INTEGER, reply_to INTEGER, key TEXT,
    bytes INTEGER NOT NULL, sent_at TEXT NOT NULL, acknowledged_at TEXT, body TEXT NOT NULL
  ) STRICT;
  CREATE UNIQUE INDEX mail_keys ON mail (workspace, sender, key);
  CREATE INDEX mail_order ON mail (workspace, id);
  CREATE INDEX mail_waiting ON mail (workspace, recipient, id) WHERE acknowledged_at IS NULL;`,
];

export const JSON_TABLES = TABLES_BY_MIGRATION.flat();

export const MIGRATIONS = TABLES_BY_MIGRATION.map(
  (tables, index) =>
    tables.map((table) => `CREATE TABLE ${table} (id TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;`).join('') +
    (SQL_BY_MIGRATION[index] ?? ''),
);
