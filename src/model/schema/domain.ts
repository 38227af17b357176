import * as z from 'zod';
import type { BranchesProps, BranchProps, DomainProps } from '../domain.js';
import type { EnvironmentProps, MappingProps } from '../environment.js';
import { choice, depending, handleOf, isOptionBag, limit, listOf, options, recordOf, type Shape } from './builders.js';
import * as is from './values.js';
import { image } from './workload.js';

export const environmentShape: Shape<EnvironmentProps> = {
  name: is.dnsLabel(),
  class: choice('production', 'non-production'),
  suffix: limit(
    is.matching('the end of a name, or empty', /^([-a-z0-9]*[a-z0-9])?$/, "'-prod' or ''"),
    "To end names with the environment's, leave the prop out.",
  ),
  expires: is.day.optional(),
  waive: is.waive,
};

export const mappingShape: Shape<MappingProps> = { of: z.any(), clusters: listOf(is.handleOrName('cluster'), 1) };

export const environments = listOf(is.handleOrName('environment'), 1);

const branchName = is.matching(
  'a branch name with a letter or a digit',
  /^\P{C}*[A-Za-z0-9]\P{C}*$/u,
  "'feature/login'",
);

const branch = options<BranchProps>({
  name: branchName,
  namespaces: limit(listOf(is.dnsLabel(), 1), 'To copy every namespace, leave the prop out.'),
  images: recordOf(is.matching('the name of an app', /^[^/]+\/[^/]+$/, "'cart/web'"), image).optional(),
  expires: is.day.optional(),
});

export const domainShape: Shape<DomainProps> = {
  name: is.dnsLabel(),
  owner: is.handleOrName('owner'),
  environments: listOf(
    handleOf('mapping', 'an environment with its clusters', 'Write it like prod.in(east, west).'),
    1,
  ),
  branches: limit(
    options<BranchesProps>({
      basedOn: is.handleOrName('environment'),
      list: listOf(depending((value) => (isOptionBag(value) ? branch : branchName))),
    }),
    'To have no branches, leave the prop out.',
  ),
  waive: is.waive,
};
