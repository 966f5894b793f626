import { splitZone } from '../../client/cron-zone.ts';
import { httpMethods } from '../../client/http-methods.ts';
import { mutate } from '../data/requests.ts';
import { useQuery } from '../data/use-query.ts';
import { MoreFields, Select, TextField } from '../forms/controls.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { type FormContents, ifChanged, useForm } from '../forms/use-form.ts';
import {
  CreateScheduleDocument,
  type HttpMethod,
  type ListedScheduleFragment,
  SchedulePreviewDocument,
  UpdateScheduleDocument,
} from '../generated/operations.ts';
import { functionOptions, useFunctionNames } from '../tenant/function-links.tsx';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { dialogFor } from '../ui/list-card.tsx';
import { useDebounced } from '../ui/use-debounced.ts';

const zones = [
  { value: '', label: "The server's" },
  ...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')]),
];

/** An interval has no zone, and a schedule that is pasted in may bring its own. */
const takesZone = (cron: string): boolean =>
  !cron.trim().startsWith('@every') && splitZone(cron).zone === undefined;

const wholeCron = ({ cron, zone }: { cron: string; zone: string }): string =>
  (zone && takesZone(cron) ? `CRON_TZ=${zone} ${cron}` : cron).trim();

interface ScheduleDialogProps {
  existing?: ListedScheduleFragment;
  readOnly?: boolean;
  onClose(): void;
}

export function ScheduleDialog({ existing, readOnly, onClose }: ScheduleDialogProps) {
  const namespace = useTenant().name;
  const functions = useFunctionNames();
  const { times, zone = '' } = existing
    ? splitZone(existing.cron)
    : { times: '*/5 * * * *', zone: Intl.DateTimeFormat().resolvedOptions().timeZone };
  const form = useForm({
    name: existing?.name ?? '',
    functionName: existing?.functionName ?? '',
    cron: times,
    zone,
    method: (existing ? (existing.method ?? '') : 'POST') as HttpMethod | '',
    subpath: existing?.subpath ?? '',
    maxAttempts: String(existing?.maxAttempts ?? 1),
    catchUp: String(existing?.catchUp ?? 0),
  });

  function save({ values, changes }: FormContents<typeof form.values>): Promise<unknown> {
    const cron = wholeCron(values);
    const input = {
      namespace,
      name: values.name.trim(),
      method: changes.method || undefined,
      subpath: changes.subpath?.trim(),
      maxAttempts: ifChanged(changes.maxAttempts, Number),
      catchUp: ifChanged(changes.catchUp, Number),
    };
    if (!existing)
      return mutate(CreateScheduleDocument, { ...input, functionName: values.functionName, cron });
    const isRetimed = 'cron' in changes || 'zone' in changes;
    return mutate(UpdateScheduleDocument, {
      ...input,
      expectedId: existing.id,
      functionName: changes.functionName,
      cron: isRetimed ? cron : undefined,
    });
  }

  const { changes, values } = form;
  const cron = wholeCron(values);
  return (
    <FormDialog {...dialogFor('schedule', existing, readOnly)} form={form} onSubmit={save} onClose={onClose}>
      {!existing && (
        <TextField label="Name" field={form.field('name')} placeholder="nightly-report" required />
      )}
      <Select
        label="Function"
        field={form.field('functionName')}
        options={functionOptions(functions)}
        required
      />
      <TextField
        label="Schedule"
        field={form.field('cron')}
        className="mono"
        required
        hint="Minute, hour, day, month and weekday, such as 30 2 * * *. Or @daily, or @every 90s."
      />
      {takesZone(values.cron) && <Select label="Time zone" field={form.field('zone')} options={zones} />}
      {/* The preview is of a schedule that is made now, and an interval counts from its creation. */}
      {cron && !(existing && splitZone(cron).times.startsWith('@every')) && <NextRuns cron={cron} />}
      <MoreFields label={`Request and retries: ${values.method} ${values.subpath || '/'}`}>
        <div className="field-grid">
          <Select label="Method" field={form.field('method')} options={httpMethods} />
          <TextField
            label="Path"
            field={form.field('subpath')}
            className="mono"
            placeholder="/"
            hint="What the function sees, with any query."
          />
        </div>
        <div className="field-grid">
          <TextField
            label="Attempts"
            field={form.field('maxAttempts')}
            type="number"
            min={1}
            required
            hint="With more than one, a run that fails is tried again."
          />
          <TextField
            label="Catch up"
            field={form.field('catchUp')}
            type="number"
            min={0}
            required
            hint="How many missed runs are made up for."
          />
        </div>
      </MoreFields>
      {existing && (changes.functionName ?? changes.method ?? changes.subpath) !== undefined && (
        <p className="muted">A new function, method or path cancels the runs that are queued.</p>
      )}
    </FormDialog>
  );
}

function NextRuns({ cron }: { cron: string }) {
  const asked = useDebounced(cron);
  const { data, error } = useQuery(SchedulePreviewDocument, { cron: asked }, { keepPrevious: true });
  const inZone = (at: string) =>
    new Date(at).toLocaleString('en-GB', {
      dateStyle: 'medium',
      timeStyle: 'long',
      timeZone: knownZone(splitZone(asked).zone),
    });
  return (
    <p className="next-runs muted" role="status">
      {error?.message ?? ['Next runs:', ...(data?.schedulePreview.map(inZone) ?? [])].join('\n')}
    </p>
  );
}

/** Undefined, which stands for the browser's own, for a zone that it does not know. */
function knownZone(timeZone: string | undefined): string | undefined {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}
