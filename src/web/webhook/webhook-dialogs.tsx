import { eventTypes } from '../../client/webhook-events.ts';
import { requireFresh } from '../data/cache.ts';
import { Refusal } from '../data/errors.ts';
import { mutate } from '../data/requests.ts';
import { Checkboxes, Select, TextField } from '../forms/controls.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { SecretDialog } from '../forms/secret-dialog.tsx';
import { type Binding, ifChanged, useForm } from '../forms/use-form.ts';
import type { Prepare } from '../forms/use-submission.ts';
import {
  CreateWebhookDocument,
  type ListedWebhookFragment,
  RotateWebhookSecretDocument,
  UpdateWebhookDocument,
} from '../generated/operations.ts';

interface DialogProps {
  webhook: ListedWebhookFragment;
  onClose(): void;
}

/** An item of the list of types, so that two people's changes to it merge as any list's do. */
const everyType = '*';
const typesOf = (chosen: string[]) => (chosen.includes(everyType) ? undefined : chosen);
/** How the API shows a URL's user and password. */
const hiddenCredentials = '//***@';
const secret = {
  noun: 'signing secret',
  advice: 'Give it to the receiver, which verifies each request with it.',
};

export function NewWebhookDialog({ onClose }: Pick<DialogProps, 'onClose'>) {
  const form = useForm({ name: '', url: '', types: [everyType] });
  async function create({ values }: Pick<typeof form, 'values'>) {
    const input = { name: values.name.trim(), url: values.url.trim(), types: typesOf(values.types) };
    return { owner: input.name, secret: (await mutate(CreateWebhookDocument, input)).createWebhook.secret };
  }
  return (
    <SecretDialog
      title="New webhook"
      submit="Create"
      {...secret}
      form={form}
      onSubmit={create}
      onClose={onClose}
    >
      <TextField
        label="Name"
        field={form.field('name')}
        placeholder="billing"
        hint="Lower-case letters, digits and hyphens."
        required
      />
      <EndpointFields url={form.field('url')} types={form.field('types')} />
    </SecretDialog>
  );
}

export function EditWebhookDialog({ webhook: { name, url, types }, onClose }: DialogProps) {
  const form = useForm({ url, types: types ?? [everyType] });
  async function save({ changes }: Pick<typeof form, 'changes'>) {
    if (changes.url?.includes(hiddenCredentials)) {
      const message = 'Type the user and password again in place of ***, or remove ***@ to send none.';
      throw new Refusal([{ code: 'INVALID', field: ['url'], message }]);
    }
    const allTypes = changes.types?.includes(everyType) || undefined;
    return mutate(UpdateWebhookDocument, {
      name,
      url: changes.url?.trim(),
      types: ifChanged(changes.types, typesOf),
      allTypes,
    });
  }
  return (
    <FormDialog title={`Edit ${name}`} submit="Save" form={form} editing onSubmit={save} onClose={onClose}>
      <EndpointFields url={form.field('url')} types={form.field('types')} />
    </FormDialog>
  );
}

function EndpointFields({ url, types }: { url: Binding<string>; types: Binding<string[]> }) {
  const all = { value: everyType, label: 'All events, also those that later versions add' };
  return (
    <>
      <TextField
        label="URL"
        field={url}
        inputMode="url"
        placeholder="https://example.com/hooks"
        hint="A user and password in it are sent as Basic authentication."
        required
      />
      <div className="event-types">
        <Checkboxes
          label="Events"
          field={{ ...types, onChange: (chosen) => types.onChange(typesOf(chosen) ?? [everyType]) }}
          options={types.value.includes(everyType) ? [all] : [all, ...eventTypes]}
        />
      </div>
    </>
  );
}

const daySeconds = 86_400;
const overlaps = [
  { value: '0', label: 'At once, because it has leaked' },
  { value: '3600', label: 'In an hour' },
  { value: String(daySeconds), label: 'In 24 hours' },
  { value: String(7 * daySeconds), label: 'In 7 days' },
  { value: String(30 * daySeconds), label: 'In 30 days' },
];

export function RotateSecretDialog({ webhook: { name }, onClose }: DialogProps) {
  const form = useForm({ overlapSeconds: String(daySeconds) });
  async function rotate({ values, prepare }: Pick<typeof form, 'values'> & { prepare: Prepare }) {
    // Reading it again closes the dialog if a namesake has taken its place.
    await prepare(requireFresh);
    const input = { name, overlapSeconds: Number(values.overlapSeconds) };
    return {
      owner: name,
      secret: (await mutate(RotateWebhookSecretDocument, input)).rotateWebhookSecret.secret,
    };
  }
  return (
    <SecretDialog
      title={`Rotate the secret of ${name}`}
      submit="Rotate"
      {...secret}
      form={form}
      onSubmit={rotate}
      onClose={onClose}
    >
      <Select
        label="The old secret stops signing"
        field={form.field('overlapSeconds')}
        options={overlaps}
        hint="Until then, each request is signed with both, so the receiver can switch at any time."
      />
    </SecretDialog>
  );
}
