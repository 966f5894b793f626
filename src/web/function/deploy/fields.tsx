// The fields that a new function shares with a deploy to one that exists.
import { useAllPages, useQuery } from '../../data/use-query.ts';
import { Checkbox, Select, TextArea, TextField } from '../../forms/controls.tsx';
import type { Binding } from '../../forms/use-form.ts';
import {
  DeployChoicesDocument,
  EnvironmentChoicesDocument,
  type HandlerStyle,
  type Language,
  LanguagesDocument,
} from '../../generated/operations.ts';
import { useTenant } from '../../tenant/tenant-scope.tsx';
import { styleNames } from '../../ui/format.ts';

export const useLanguages = () => useQuery(LanguagesDocument, {}, { constant: true }).data?.languages;

/** The tenant's objects that a function can be given. */
export const useDeployChoices = () => useQuery(DeployChoicesDocument, { namespace: useTenant().name }).data;
export const useEnvironmentChoices = () =>
  useAllPages(
    EnvironmentChoicesDocument,
    { namespace: useTenant().name },
    (page) => page.namespace?.environments,
  ).data;

export function SkipCheck({ field }: { field: Binding<boolean> }) {
  return (
    <Checkbox
      label="Skip the check"
      field={field}
      apiNames={['check']}
      hint="It gets the calls even if it fails to load."
    />
  );
}

interface StyleProps {
  field: Binding<HandlerStyle | ''>;
  /** Absent for an environment with an image of its own. */
  language: Language | null | undefined;
  /** Whether the choice can be left to the server, as for a new function. */
  inferable?: boolean;
}

export function StyleField({ field, language, inferable }: StyleProps) {
  const styles = useLanguages()?.find((each) => each.language === language)?.styles ?? ['FISSION'];
  const options = [...new Set([...styles, field.value])].flatMap((value) =>
    value ? { value, label: styleNames[value] } : [],
  );
  return (
    <Select
      label="Style"
      field={field}
      hint="How the code is called."
      options={inferable ? [{ value: '', label: 'Detect it from the code' }, ...options] : options}
    />
  );
}

export function BuildSecretField({ field }: { field: Binding<string> }) {
  const secrets = useDeployChoices()?.secrets.map(({ name }) => name) ?? [];
  return (
    <Select
      label="Build secret"
      field={field}
      hint="A secret with a private registry's credentials. Only the build can read it."
      options={[{ value: '', label: 'None' }, ...secrets]}
    />
  );
}

type ImageValues = Record<'image' | 'port' | 'command', string>;

export function ImageFields({ field }: { field(name: keyof ImageValues): Binding<string> }) {
  return (
    <>
      <TextField
        label="Image"
        field={field('image')}
        placeholder="example.com/app:1"
        hint="It must serve HTTP."
        required
      />
      <TextField label="Port" field={field('port')} type="number" min={1} max={65_535} required />
      <TextArea
        label="Command"
        field={field('command')}
        rows={3}
        placeholder="The image's own"
        hint="The program and each of its arguments on a line of its own, or as a JSON list."
      />
    </>
  );
}
