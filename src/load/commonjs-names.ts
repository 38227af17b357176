import { dirname } from 'node:path';

const NAMES = ['__dirname', '__filename', 'require'];

export function moduleUrl(source: string): string {
  return `data:text/javascript,${encodeURIComponent(source)}`;
}

/** Only has to know esbuild's output, which has no types, comments or optional spaces. */
function declares(code: string, name: string): boolean {
  const keyword = String.raw`\b(?:const|let|var|function|import)`;
  return new RegExp(String.raw`${keyword}(?: |\{[^}]*\b)${name}\b|,${name}=(?!=)`).test(code);
}

/**
 * Gives an ES module the names that its author had in a CommonJS project.
 * They come as an import on the last line, which is hoisted and so moves nothing in the source map.
 */
export function withCommonJsNames(code: string, file: string): string {
  const wanted = NAMES.filter((name) => code.includes(name) && !declares(code, name));
  if (wanted.length === 0) return code;
  const definitions = `
    import { createRequire } from 'node:module';
    export const __dirname = ${JSON.stringify(dirname(file))};
    export const __filename = ${JSON.stringify(file)};
    export const require = createRequire(__filename);`;
  return `${code}\nimport { ${wanted.join(', ')} } from ${JSON.stringify(moduleUrl(definitions))};\n`;
}
