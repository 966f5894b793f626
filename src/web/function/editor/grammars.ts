import { indentUnit, StreamLanguage } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import type { Language } from '../../generated/operations.ts';

const fourSpaces = indentUnit.of('    ');

export const loadGrammar: Record<Language, () => Promise<Extension>> = {
  NODEJS: async () => (await import('@codemirror/lang-javascript')).javascript(),
  PYTHON: async () => [(await import('@codemirror/lang-python')).python(), fourSpaces],
  GO: async () => [(await import('@codemirror/lang-go')).go(), indentUnit.of('\t')],
  RUBY: async () => StreamLanguage.define((await import('@codemirror/legacy-modes/mode/ruby')).ruby),
  PHP: async () => [(await import('@codemirror/lang-php')).php(), fourSpaces],
};
