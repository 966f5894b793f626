import type { RouteView } from '../../../functions/views/route-view.ts';
import { builder } from './builder.ts';
import { type Given, given } from './payload.ts';

type CorsConfig = NonNullable<RouteView['cors']>;

const help = {
  allowOrigins: 'The origins whose pages may call it, such as `https://app.example.com`, or `*` for any.',
  allowMethods: 'The methods that those pages may use. Empty for all that the route allows.',
  allowHeaders: 'The headers that those pages may send, or `*` for any.',
  exposeHeaders:
    'The headers of an answer that those pages may read, beyond those that browsers always show.',
  allowCredentials: "Whether those pages may call it with the browser's cookies. Never with the origin `*`.",
  maxAge: 'How long a browser may keep the answer to a preflight, such as `10m`.',
};

export const CorsType = builder.objectRef<CorsConfig>('Cors').implement({
  description:
    'Which web pages on other origins may call a public route. The router answers their preflights.',
  fields: (t) => {
    const list = (name: Exclude<keyof CorsConfig, 'allowCredentials' | 'maxAge'>) =>
      t.stringList({ description: help[name], resolve: (config) => config[name] ?? [] });
    return {
      allowOrigins: list('allowOrigins'),
      allowMethods: list('allowMethods'),
      allowHeaders: list('allowHeaders'),
      exposeHeaders: list('exposeHeaders'),
      allowCredentials: t.boolean({
        description: help.allowCredentials,
        resolve: ({ allowCredentials }) => allowCredentials === true,
      }),
      maxAge: t.string({ nullable: true, description: help.maxAge, resolve: ({ maxAge }) => maxAge || null }),
    };
  },
});

export const CorsInput = builder.inputType('CorsInput', {
  description: "A change to a route's CORS setting; what is omitted or null stays as it is.",
  fields: (t) => ({
    allowOrigins: t.stringList({ description: `${help.allowOrigins} Empty removes the whole setting.` }),
    allowMethods: t.stringList({ description: help.allowMethods }),
    allowHeaders: t.stringList({ description: `${help.allowHeaders} At first \`*\`.` }),
    exposeHeaders: t.stringList({ description: help.exposeHeaders }),
    allowCredentials: t.boolean({ description: `${help.allowCredentials} At first false.` }),
    maxAge: t.string({ description: `${help.maxAge} At first \`10m\`.` }),
  }),
});

/** The input with no nulls in its `cors`. */
export function withCors<Input extends { readonly cors?: typeof CorsInput.$inferInput | undefined }>(
  input: Input,
): Omit<Input, 'cors'> & { cors: Given<typeof CorsInput.$inferInput> | undefined } {
  return { ...input, cors: input.cors && given(input.cors) };
}
