import type { BranchProps } from 'sitewright';

/** The open feature branches, by domain. A CI job could write this list. */
export const BRANCHES: Readonly<Record<string, readonly BranchProps[]>> = {
  storefront: [
    {
      name: 'feature/faceted-search',
      namespaces: ['storefront-1'],
      images: { 'storefront-1/catalogue': 'registry.example/storefront/catalogue:pr-812' },
    },
  ],
  payments: [{ name: 'feature/instant-refunds', namespaces: ['payments-1'] }],
  identity: [{ name: 'fix/session-expiry', namespaces: ['identity-1'] }],
  logistics: [{ name: 'feature/lockers', namespaces: ['logistics-1'] }],
};
