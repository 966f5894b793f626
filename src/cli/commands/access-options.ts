// Who may call a route. These options are the same for a function's own route and for any other.
import { type Command, Option } from '@commander-js/extra-typings';
import type { CorsInput } from '../api/generated/operations.ts';
import { commaList, httpMethod, unlessEmpty } from './values.ts';

/** For a command with no other options yet. Were it generic, its declaration would double in size with each. */
export function withAccessOptions(command: Command<[], { tenant: string }>) {
  return command
    .optionsGroup('Access:')
    .option('--public', 'Let anyone call it, with no token')
    .addOption(new Option('--private', 'Make it need a token again, as it does at first').conflicts('public'))
    .option(
      '--cors <origins>',
      "The origins whose pages may call it, such as https://a.example or '*'. '' for none",
      commaList(String),
    )
    .option('--cors-credentials', 'Let those pages call it with cookies')
    .option('--no-cors-credentials', 'Stop that again')
    .option(
      '--cors-methods <methods>',
      "The methods that they may use. '' for all of the route's",
      commaList(httpMethod),
    )
    .option('--cors-headers <names>', "The headers that they may send. At first '*'", commaList(String))
    .option('--cors-expose <names>', 'The headers of an answer that they may read', commaList(String))
    .option('--cors-max-age <span>', 'How long a browser may keep a preflight. At first 10m')
    .optionsGroup('Options:');
}

type AccessOptions = ReturnType<ReturnType<typeof withAccessOptions>['opts']>;

export function accessIn(options: AccessOptions): { public?: boolean; cors?: CorsInput } {
  return {
    public: options.private ? false : options.public,
    cors: unlessEmpty({
      allowOrigins: options.cors,
      allowCredentials: options.corsCredentials,
      allowMethods: options.corsMethods,
      allowHeaders: options.corsHeaders,
      exposeHeaders: options.corsExpose,
      maxAge: options.corsMaxAge,
    }),
  };
}
