import type { OwnerProps, TenancyProps } from '../owner.js';
import type { Shape } from './builders.js';
import * as is from './values.js';

export const ownerShape: Shape<OwnerProps> = { name: is.dnsLabel(), waive: is.waive };

export const tenancyShape: Shape<TenancyProps> = { owner: is.handleOrName('owner').optional() };
