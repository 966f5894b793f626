import type { Language } from '../workloads/languages.ts';
import type { Style } from '../workloads/styles.ts';
import type { ShippedFiles } from './shipped/files.ts';
import { nodejsNeedsBuild } from './shipped/nodejs.ts';
import { phpNeedsBuild } from './shipped/php.ts';
import { pythonNeedsBuild } from './shipped/python.ts';
import { rubyNeedsBuild } from './shipped/ruby.ts';

/** Whether the code must be compiled, or does not bring the dependencies that it names, in the versions that it names. */
export async function needsBuild(
  tree: ShippedFiles,
  language: Language,
  style: Style = 'fission',
  entrypoint?: string,
): Promise<boolean> {
  switch (language) {
    case 'nodejs':
      return nodejsNeedsBuild(tree, style, entrypoint);
    case 'python':
      return pythonNeedsBuild(tree, style);
    case 'ruby':
      return rubyNeedsBuild(tree);
    case 'php':
      return phpNeedsBuild(tree);
    case 'go':
      return true;
  }
}
