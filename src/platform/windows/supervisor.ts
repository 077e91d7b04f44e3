import { instancePaths } from '../paths.ts';
import { supervise } from './supervise.ts';

process.exitCode = await supervise(instancePaths());
