import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { PROJECT_CONFIG, projectRoot } from '../../../platform/project.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import { otherHost, pathThere } from '../target.ts';

export interface Project {
  path: string;
  config: string | undefined;
}

/** A `--config` that is a `paddock.toml` names its project too. Any other file only takes the place of that one. */
export function findProject(option: string | undefined): Project {
  const config = option === undefined ? undefined : pathThere(option);
  const directory = config && basename(config) === PROJECT_CONFIG ? dirname(config) : pathThere();
  // Another host's server finds the root by itself.
  if (otherHost()) return { config, path: directory };
  if (config && !statSync(config, { throwIfNoEntry: false })?.isFile())
    throw new PaddockError('invalid', `The config file ${config} does not exist.`);
  return { config, path: projectRoot(directory) };
}
