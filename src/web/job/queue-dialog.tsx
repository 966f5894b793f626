import { useState } from 'react';
import { httpMethods } from '../../client/http-methods.ts';
import { mutate } from '../data/requests.ts';
import { MoreFields, Select, TextArea, TextField } from '../forms/controls.tsx';
import { EntriesField } from '../forms/entries-field.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import type { Entry } from '../forms/merge.ts';
import { useForm } from '../forms/use-form.ts';
import { EnqueueJobDocument, type HttpMethod } from '../generated/operations.ts';
import { navigate } from '../ui/navigation.tsx';
import { reserveToast } from '../ui/toasts.tsx';
import { useJobAddress } from './scope.ts';

interface QueueDialogProps {
  namespace: string;
  functionName: string;
  /** The functions to choose from, unless the page is about one. */
  choices: readonly string[] | undefined;
  onClose(): void;
}

const keyInUse = 'Nothing was queued, since a job with this key exists.';

export function QueueDialog({ namespace, choices, onClose, ...given }: QueueDialogProps) {
  const addressOf = useJobAddress();
  // The choice must not move to a function that is created while the dialog is open.
  const [functionName] = useState(given.functionName);
  const form = useForm({
    functionName,
    method: 'POST' as HttpMethod,
    path: '/',
    body: '',
    headers: [] as Entry[],
    runAt: '',
    maxAttempts: '',
    idempotencyKey: '',
  });
  const hasBody = form.values.method !== 'GET' && form.values.method !== 'HEAD';
  return (
    <FormDialog
      title="Queue a job"
      submit="Queue"
      form={form}
      onSubmit={async ({ values: { path, body, headers, runAt, maxAttempts, idempotencyKey, ...rest } }) => {
        const { enqueueJob } = await mutate(EnqueueJobDocument, {
          ...rest,
          namespace,
          path: path || undefined,
          body: (hasBody && body) || undefined,
          headers: headers.map(({ key, value }) => ({ name: key, value })),
          runAt: runAt ? new Date(runAt).toISOString() : undefined,
          maxAttempts: maxAttempts ? Number(maxAttempts) : undefined,
          idempotencyKey: idempotencyKey || undefined,
        });
        return enqueueJob;
      }}
      onDone={({ job, isNew }) => {
        if (!isNew) reserveToast()('warning', `${keyInUse} This is that job.`);
        navigate(addressOf(job?.id));
      }}
      showLate={({ isNew }) => (isNew ? 'The job was queued.' : keyInUse)}
      onClose={onClose}
    >
      {choices && <Select label="Function" field={form.field('functionName')} options={choices} />}
      <div className="request-line">
        <Select label="Method" field={form.field('method')} options={httpMethods} />
        <TextField label="Path" field={form.field('path')} />
      </div>
      {hasBody && (
        <TextArea
          label="Body"
          rows={4}
          field={form.field('body')}
          hint="An object or array is sent as JSON, and anything else as text."
        />
      )}
      <MoreFields label="More options">
        <EntriesField
          label="Headers"
          noun="header"
          keyLabel="Name"
          field={form.field('headers')}
          hint="Headers that hold credentials are not stored, and so not sent."
        />
        <TextField
          label="Start no sooner than"
          type="datetime-local"
          max="9999-12-31T00:00"
          field={form.field('runAt')}
          hint="In your time zone. Without it, the job is due at once."
        />
        <TextField
          label="Attempts"
          type="number"
          min={1}
          max={100}
          placeholder="The function’s setting"
          field={form.field('maxAttempts')}
        />
        <TextField
          label="Idempotency key"
          field={form.field('idempotencyKey')}
          hint="While the function has a job with this key, no second one is made."
        />
      </MoreFields>
    </FormDialog>
  );
}
