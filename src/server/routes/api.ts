import { implement } from '@orpc/server';
import { contract } from '../../protocol/contract/index.ts';
import type { Session } from '../session.ts';

export const api = implement(contract).$context<{ session: Session }>();
