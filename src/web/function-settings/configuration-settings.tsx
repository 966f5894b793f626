import { type ConfigurationKind, configMapKind, readingCode, secretKind } from '../configuration/kinds.ts';
import { useQuery } from '../data/use-query.ts';
import { Checkboxes } from '../forms/controls.tsx';
import { EntriesField } from '../forms/entries-field.tsx';
import { changedEntries, type Entry } from '../forms/merge.ts';
import { type Binding, type FormContents, useForm } from '../forms/use-form.ts';
import { ConfigMapsDocument, SecretsDocument } from '../generated/operations.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { Link, paths } from '../ui/navigation.tsx';
import { SettingsCard, type SettingsProps } from './settings-card.tsx';

export function ConfigurationSettings({ fn }: SettingsProps) {
  const namespace = useTenant().name;
  const secrets = useQuery(SecretsDocument, { namespace }).data?.secrets;
  const configMaps = useQuery(ConfigMapsDocument, { namespace }).data?.configMaps;
  const form = useForm({
    variables: fn.variables.map(({ name, value }): Entry => ({ key: name, value })),
    secrets: fn.secrets,
    configMaps: fn.configMaps,
  });

  // The server changes variables one by one, but replaces each list of names whole.
  function input({ stored, values, changes }: FormContents<typeof form.values>) {
    const { set, removed } = changedEntries(stored.variables, values.variables);
    const variables = [
      ...set.map(({ key, value }) => ({ name: key, value })),
      ...removed.map((name) => ({ name })),
    ];
    return { ...changes, variables: changes.variables && variables };
  }

  return (
    <SettingsCard
      fn={fn}
      title="Variables and secrets"
      about="What the code is given. The next call sees a change, and no call fails for it."
      form={form}
      input={input}
    >
      <EntriesField
        label="Environment variables"
        noun="variable"
        keyLabel="Name"
        field={form.field('variables')}
        hint="Whoever can see the function can read these. Keep passwords in a secret."
      />
      <Attachments
        label="Secrets"
        section="secrets"
        kind={secretKind}
        fn={fn}
        field={form.field('secrets')}
        saved={fn.secrets}
        listed={secrets}
      />
      <Attachments
        label="Config maps"
        section="config-maps"
        kind={configMapKind}
        fn={fn}
        field={form.field('configMaps')}
        saved={fn.configMaps}
        listed={configMaps}
      />
    </SettingsCard>
  );
}

interface AttachmentsProps extends SettingsProps {
  label: string;
  /** The tenant's tab for them. */
  section: string;
  kind: ConfigurationKind;
  field: Binding<string[]>;
  saved: readonly string[];
  listed: ReadonlyArray<{ name: string; keys: readonly string[] }> | undefined;
}

function Attachments({ label, section, kind, fn, field, saved, listed }: AttachmentsProps) {
  const namespace = useTenant().name;
  // It may also use some that were made with kubectl, which the API does not list.
  const options = [...new Set([...saved, ...(listed ?? []).map(({ name }) => name)])].sort();
  const [name = '<name>'] = field.value;
  const [key = '<key>'] = listed?.find((each) => each.name === name)?.keys ?? [];
  const path = `/${namespace}/${name}/${key}`;

  function hint() {
    if (options.length === 0)
      return (
        listed && (
          <>
            The tenant has no <Link to={`${paths.tenant(namespace)}/${section}`}>{kind.noun}s</Link> yet.
          </>
        )
      );
    if (field.value.length === 0) return 'Tick those that it may read.';
    if (fn.image !== null) return 'It gets each key as an environment variable.';
    const code = fn.language
      ? readingCode[fn.language](kind.folder, path)
      : `${kind.kubernetesFolder}${path}`;
    return (
      <>
        It reads each key as a file: <code className="path">{code}</code>
      </>
    );
  }

  return <Checkboxes label={label} field={field} options={options} hint={hint()} />;
}
