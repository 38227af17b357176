import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { node, type Command } from '../command.js';
import type { Workspace } from '../workspace.js';

/** Gives the command for an output folder. The script is transpiled first, so that it does not pay for a loader. */
export function prepareBaseline(
  workspace: Workspace,
  name: 'floor' | 'stock',
  input: unknown,
): (out: string) => Command {
  const source = readFileSync(new URL(`${name}.ts`, import.meta.url), 'utf8');
  const compilerOptions = { module: ts.ModuleKind.ESNext, target: ts.ScriptTarget.ES2023 };
  const folder = workspace.folder({
    'main.mjs': ts.transpileModule(source, { compilerOptions }).outputText,
    'input.json': JSON.stringify(input),
  });
  return (out) => node(folder, 'main.mjs', 'input.json', out);
}
