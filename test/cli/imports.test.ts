import { afterAll, expect, test } from '@jest/globals';
import { sitewright } from '../../bench/command.js';
import { heavyPackagesLoadedBy, importHeavyPackages } from '../../bench/loaded-packages.js';
import { Workspace } from '../../bench/workspace.js';

const workspace = new Workspace();
afterAll(() => workspace.remove());

test.each(['--help', 'synth --help', '--version'])('%s loads neither cdk8s-plus nor the Cilium model', (args) => {
  expect(heavyPackagesLoadedBy(workspace, sitewright(workspace.root, ...args.split(' ')))).toEqual([]);
});

test('a process that imports them is seen to', () => {
  expect(heavyPackagesLoadedBy(workspace, importHeavyPackages(workspace))).toEqual([
    'cdk8s-plus-28',
    '@kubernetes-models/cilium',
  ]);
});
