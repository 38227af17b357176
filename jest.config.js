import { availableParallelism } from 'node:os';

export default {
  testEnvironment: 'node',
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: {
    '\\.ts$': [
      'ts-jest',
      {
        useESM: true,
        tsconfig: { module: 'esnext', target: 'es2023', isolatedModules: true, esModuleInterop: true, sourceMap: true },
      },
    ],
  },
  moduleNameMapper: {
    '^sitewright$': '<rootDir>/src/index.ts',
    '^sitewright/testing$': '<rootDir>/src/testing/index.ts',
    '^(\\.{1,2}/.*)\\.js$': '$1',
  },
  // Jest would leave one of two cores idle, and on a large machine start an API server on each.
  maxWorkers: Math.min(availableParallelism(), 4),
  // Many tests start the command or a server. The limit only catches a hang; no test measures speed.
  testTimeout: 120_000,
};
