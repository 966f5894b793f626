import { Checkbox, Checkboxes, MoreFields, Select, TextField } from '../forms/controls.tsx';
import { EntriesField } from '../forms/entries-field.tsx';
import type { FormModel } from '../forms/use-form.ts';
import { languageNames } from '../ui/format.ts';
import {
  SkipCheck,
  StyleField,
  useDeployChoices,
  useEnvironmentChoices,
  useLanguages,
} from './deploy/fields.tsx';
import type { blankFunction } from './new-function-values.ts';

interface DetailsProps {
  form: FormModel<typeof blankFunction>;
  /** That of the chosen environment, if there is one. */
  language: typeof blankFunction.language | null | undefined;
}

export function Details({ form: { values, field }, language }: DetailsProps) {
  const languages = useLanguages() ?? [{ language: values.language, available: true }];
  const choices = useDeployChoices();
  const names = (objects: ReadonlyArray<{ name: string }> = []) => objects.map(({ name }) => name);
  const [environments, secrets, configMaps] = [
    names(useEnvironmentChoices()),
    names(choices?.secrets),
    names(choices?.configMaps),
  ];
  const isCode = values.source !== 'image';
  const missing = languages.filter(({ available }) => !available).map((each) => languageNames[each.language]);
  return (
    <>
      <TextField label="Name" field={field('name')} placeholder="hello" required />
      {isCode && !values.environment && (
        <Select
          label="Language"
          field={field('language')}
          options={languages.flatMap(({ language: value, available }) =>
            available ? { value, label: languageNames[value] } : [],
          )}
          hint={missing.length > 0 && `Not installed on this server: ${missing.join(', ')}.`}
        />
      )}
      {isCode && <StyleField field={field('style')} language={language} inferable />}
      <Checkbox label="Public" field={field('public')} hint="Anyone can call it, with no token." />
      <SkipCheck field={field('skipCheck')} />
      <MoreFields label="More settings" open={values.environment !== ''}>
        {isCode && (environments.length > 0 || values.environment) && (
          <Select
            label="Environment"
            field={field('environment')}
            options={[{ value: '', label: 'The usual one' }, ...environments]}
            hint="It decides the language, and the warm instances."
          />
        )}
        {isCode && (
          <TextField
            label="Entrypoint"
            field={field('entrypoint')}
            hint="Empty to have it told from the code."
          />
        )}
        <TextField label="Route" field={field('route')} placeholder={`/${values.name.trim() || 'hello'}`} />
        <TextField
          label="Memory limit"
          field={field('memory')}
          placeholder="The default"
          hint="Such as 512Mi or 2Gi."
        />
        <TextField
          label="Delete it after"
          field={field('ttl')}
          placeholder="Never"
          hint="Such as 30m, 12h or 7d."
        />
        <EntriesField label="Variables" noun="variable" field={field('variables')} />
        {secrets.length + values.secrets.length > 0 && (
          <Checkboxes label="Secrets that it can read" field={field('secrets')} options={secrets} />
        )}
        {configMaps.length + values.configMaps.length > 0 && (
          <Checkboxes label="Config maps that it can read" field={field('configMaps')} options={configMaps} />
        )}
      </MoreFields>
    </>
  );
}
