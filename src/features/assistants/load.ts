// All of the feature but its switch, which loads this only once assistants are on.

export { Assistants } from './assistants.ts';
export { Link } from './link.ts';
export { OwnService } from './own-service.ts';
