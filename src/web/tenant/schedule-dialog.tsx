import { useState } from 'react';
import { mutate } from '../data/requests.ts';
import { functionStream } from '../data/streams.ts';
import { useLiveList } from '../data/use-live-list.ts';
import { useQuery } from '../data/use-query.ts';
import { CreateScheduleDocument, SchedulePreviewDocument } from '../generated/operations.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { type FormValues, Select, TextField } from '../ui/form.tsx';
import { formatMoment } from '../ui/format.ts';
import { useDebounced } from '../ui/use-debounced.ts';

interface ScheduleDialogProps {
  namespace: string;
  onCreated(): Promise<void>;
  onClose(): void;
}

export function ScheduleDialog({ namespace, onCreated, onClose }: ScheduleDialogProps) {
  const functions = useLiveList(functionStream, { namespace }).data;
  const [cron, setCron] = useState('*/5 * * * *');
  const preview = useQuery(SchedulePreviewDocument, { cron: useDebounced(cron) }, { keepPrevious: true });
  const nextRuns = preview.data && `Next runs:\n${preview.data.schedulePreview.map(formatMoment).join('\n')}`;

  async function create({ text }: FormValues): Promise<void> {
    await mutate(CreateScheduleDocument, {
      namespace,
      cron,
      name: text('name').trim(),
      functionName: text('functionName'),
      maxAttempts: Number(text('maxAttempts')),
      catchUp: Number(text('catchUp')),
    });
    await onCreated();
    onClose();
  }

  return (
    <FormDialog title="New schedule" submit="Create" onSubmit={create} onClose={onClose}>
      <TextField label="Name" name="name" placeholder="nightly-report" required />
      <Select
        label="Function"
        name="functionName"
        required
        hint={functions?.length === 0 && 'Deploy a function first.'}
      >
        {functions?.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </Select>
      <TextField
        label="Schedule"
        name="cron"
        className="mono"
        required
        value={cron}
        onChange={(event) => setCron(event.target.value)}
        hint={preview.error?.message ?? nextRuns}
      />
      <TextField
        label="Attempts"
        name="maxAttempts"
        type="number"
        min={1}
        defaultValue={1}
        required
        hint="With more than one, a run that fails is tried again."
      />
      <TextField
        label="Catch up"
        name="catchUp"
        type="number"
        min={0}
        defaultValue={0}
        required
        hint="How many missed runs are made up for."
      />
    </FormDialog>
  );
}
