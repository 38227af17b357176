import { app, namespace, type AppProps } from 'sitewright';
import { build } from '../support/compile.js';
import { plain } from '../support/fleet.js';

export const KEPT = { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' };

/** Open and privileged, so that a test sees only what its own app brings. */
export const tools = namespace({
  name: 'tools',
  clusters: [plain],
  defaultDeny: false,
  podSecurity: { enforce: 'privileged' },
});

export const FOLDER = 'plain/namespaces/tools';

export type Props = Omit<AppProps, 'name' | 'namespace'>;

export function web(props: Props) {
  return app({ name: 'web', namespace: tools, ...props });
}

/** The documents of `web.app.yaml`, in their order. */
export function documentsOf(props: Props) {
  return build(web(props)).documents(`${FOLDER}/web.app.yaml`);
}

/** The numbered steps of a `bootstrap/README.md`: the text and the shell blocks of each, by its title. */
export function stepsOf(readme: string): Map<string, { text: string; commands: string[] }> {
  const sections = readme.split(/^## \d+\. /m).slice(1);
  return new Map(
    sections.map((text) => {
      const commands = Array.from(text.matchAll(/^(`{3,})sh\n([^]*?)\n\1$/gm), ([, , block = '']) => block);
      return [text.slice(0, text.indexOf('\n')), { text, commands }];
    }),
  );
}
