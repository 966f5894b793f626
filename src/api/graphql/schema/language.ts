import { stylesOfLanguage } from '../../../workloads/language-styles.ts';
import { defaultEntrypoints, type Language, languageNames } from '../../../workloads/languages.ts';
import { builder } from './builder.ts';

export const StyleEnum = builder.enumType('HandlerStyle', {
  description: "How a function's code is called.",
  values: {
    FISSION: { value: 'fission', description: "A handler with Fission's arguments, in any language." },
    APP: { value: 'app', description: 'A web application in Node.js, Python (WSGI or ASGI) or Ruby (Rack).' },
    FETCH: {
      value: 'fetch',
      description: 'A Node.js handler that takes a web `Request` and returns a `Response`.',
    },
    LAMBDA: {
      value: 'lambda',
      description: "A Node.js or Python handler of API Gateway's version 2 events.",
    },
  } as const,
});

export const LanguageEnum = builder.enumType('Language', {
  description: 'A language with a built-in host.',
  values: {
    NODEJS: { value: 'nodejs', description: 'JavaScript or TypeScript, as CommonJS or ES modules.' },
    PYTHON: { value: 'python', description: 'Python 3.' },
    GO: { value: 'go', description: 'Go.' },
    PHP: { value: 'php', description: 'PHP 8.' },
    RUBY: { value: 'ruby', description: 'Ruby 3.' },
  } as const,
});

const LanguageSupportType = builder.objectRef<{ language: Language }>('LanguageSupport').implement({
  description: 'What this server can do with a language.',
  fields: (t) => ({
    language: t.expose('language', { type: LanguageEnum, description: 'The language.' }),
    available: t.boolean({
      description: 'Whether functions in it can run here.',
      resolve: async ({ language }, _args, { services }) =>
        (await services().languages.unsupported(language)) === undefined,
    }),
    problem: t.string({
      nullable: true,
      description: 'What to install, if it is not available.',
      resolve: ({ language }, _args, { services }) => services().languages.unsupported(language),
    }),
    version: t.string({
      nullable: true,
      description: "The interpreter's version, or on Kubernetes the image.",
      resolve: ({ language }, _args, { services }) => services().languages.versionOf(language),
    }),
    styles: t.field({
      type: [StyleEnum],
      description: 'The styles that its code can have.',
      resolve: ({ language }) => stylesOfLanguage[language],
    }),
    defaultEntrypoint: t.string({
      description: "What is called in a function of Fission's style that names no entrypoint.",
      resolve: ({ language }) => defaultEntrypoints[language],
    }),
  }),
});

builder.queryField('languages', (t) =>
  t.field({
    type: [LanguageSupportType],
    description: 'Every built-in language, and whether it is available.',
    resolve: () => languageNames.map((language) => ({ language })),
  }),
);
