import type { Entry } from '../forms/merge.ts';
import { commandIn } from '../function-settings/command-text.ts';
import type { CreateFunctionInput, HandlerStyle, Language } from '../generated/operations.ts';

export const blankFunction = {
  source: 'code' as 'code' | 'zip' | 'image',
  code: '',
  /** Until then, the editor shows the language's starter. */
  typed: false,
  name: '',
  language: 'NODEJS' as Language,
  environment: '',
  style: '' as HandlerStyle | '',
  entrypoint: '',
  buildSecret: '',
  image: '',
  port: '8888',
  command: '',
  public: false,
  skipCheck: false,
  route: '',
  memory: '',
  ttl: '',
  variables: [] as Entry[],
  secrets: [] as string[],
  configMaps: [] as string[],
};

const given = (text: string): string | undefined => text.trim() || undefined;

/** All of the input but its code. The fields of the other kinds of source are left out, since they are not on show. */
export function inputOf(values: typeof blankFunction): CreateFunctionInput {
  const { source, environment, secrets, configMaps } = values;
  const runtime =
    source === 'image'
      ? { image: values.image.trim(), port: Number(values.port), command: commandIn(values.command) }
      : {
          ...(environment ? { environment } : { language: values.language }),
          style: values.style || undefined,
          entrypoint: given(values.entrypoint),
          buildSecret: source === 'zip' ? given(values.buildSecret) : undefined,
        };
  return {
    ...runtime,
    name: values.name.trim(),
    public: values.public,
    check: !values.skipCheck,
    route: given(values.route),
    memory: given(values.memory),
    ttl: given(values.ttl),
    variables: values.variables.map(({ key, value }) => ({ name: key, value })),
    secrets,
    configMaps,
  };
}
