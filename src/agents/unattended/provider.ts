// What a task needs in order to reach a model provider: a known one, or one that the user's settings define.

import type { Environment } from '../../platform/programs.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Unattended } from '../adapter.ts';

export type Access = Pick<Unattended, 'keys' | 'variables' | 'endpoints'>;

/** By the ids that several CLIs share. A later host is where a sign-in is refreshed. */
const KNOWN: Record<string, [keys: string[], endpoints: string[]]> = {
  anthropic: [
    ['ANTHROPIC_API_KEY', 'ANTHROPIC_OAUTH_TOKEN'],
    ['api.anthropic.com', 'platform.claude.com'],
  ],
  openai: [['OPENAI_API_KEY'], ['api.openai.com', 'chatgpt.com', 'auth.openai.com']],
  'openai-codex': [[], ['chatgpt.com', 'auth.openai.com']],
  google: [['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'], ['generativelanguage.googleapis.com']],
  xai: [['XAI_API_KEY'], ['api.x.ai']],
  openrouter: [['OPENROUTER_API_KEY'], ['openrouter.ai']],
  opencode: [['OPENCODE_API_KEY'], ['opencode.ai']],
  deepseek: [['DEEPSEEK_API_KEY'], ['api.deepseek.com']],
  groq: [['GROQ_API_KEY'], ['api.groq.com']],
  mistral: [['MISTRAL_API_KEY'], ['api.mistral.ai']],
};

/** With no id the CLI chooses, so it is any that has a key in `env`, or else any. Of an unknown one nothing can be told. */
export function knownProvider(id: string | undefined, env: Environment = {}): Access {
  const all = Object.entries(KNOWN);
  const withKeys = all.filter(([, [keys]]) => keys.some((key) => env[key]));
  const chosen = id ? all.filter(([name]) => name === id) : withKeys.length > 0 ? withKeys : all;
  return {
    ...(chosen.length > 0 && { keys: chosen.flatMap(([, [keys]]) => keys) }),
    variables: [],
    endpoints: [...new Set(chosen.flatMap(([, [, endpoints]]) => endpoints))],
  };
}

/** Of a model that is written PROVIDER/MODEL. */
export const providerOf = (model: string | undefined): string | undefined => model?.match(/^([^/]+)\//)?.[1];

/** How one CLI's settings name a variable in place of a key. */
export interface Dialect {
  /** Its first group is the variable. */
  reference: RegExp;
  example: string;
}

const SECRET = /(^|\.)[\w-]*(key|token|secret|password|auth|authorization|credentials?|headers)(\.|$)/i;
const NAMES_A_VARIABLE = /(^|\.)(env_key|(api_)?key_env|env_http_headers|env)(\.|$)/;
const ADDRESS = /(base_?url|\.api)$/i;

function* stringsIn(value: unknown, at: string[] = []): Generator<[path: string, text: string]> {
  if (typeof value === 'string') yield [at.join('.'), value];
  else if (typeof value === 'object' && value)
    for (const [name, inner] of Object.entries(value)) yield* stringsIn(inner, [...at, name]);
}

const holdsSecret = (address: string) => /^\w+:\/\/[^/]*@|[?&][\w-]*(key|token|secret)=/i.test(address);

/** For a definition that is to be copied into a task's home. It throws if that holds a secret. */
export function definedProvider(
  definition: unknown,
  { file, dialect, env, known }: { file: string; dialect: Dialect; env: Environment; known?: Access },
): Access {
  const references = new RegExp(dialect.reference, 'g');
  const [keys, variables, endpoints]: [string[], string[], string[]] = [[], [], []];
  for (const [path, text] of stringsIn(definition)) {
    const named = NAMES_A_VARIABLE.test(path) ? [text] : [...text.matchAll(references)].map(([, name = '']) => name);
    const literal = NAMES_A_VARIABLE.test(path) ? text.replace(/^[A-Za-z_]\w*$/, '') : text.replace(references, '');
    const isSecret = SECRET.test(path) && !/^(Bearer|Basic|none|apiKey|oauth)?\s*$/.test(literal);
    if (isSecret || holdsSecret(literal))
      throw new PaddockError(
        'refused',
        `${file} holds a secret as ${path} of this model's provider, and no secret is copied into a task. Put it in a variable, name that there as in ${dialect.example}, and retry with it set.`,
      );
    (/(key|key_env)(\.\d+)?$/i.test(path) && !/headers/.test(path) ? keys : variables).push(...named);
    const value = text.replace(references, (_, name) => env[name] ?? '');
    if (ADDRESS.test(path) && /^https?:/.test(value)) endpoints.push(value);
  }
  const signsIn = keys.length > 0 ? keys : known?.keys;
  return {
    ...(signsIn && { keys: signsIn }),
    variables,
    endpoints: endpoints.length > 0 ? endpoints : (known?.endpoints ?? []),
  };
}
