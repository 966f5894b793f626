import { useViewer } from '../data/viewer.ts';
import { Checkbox, MoreFields, Radios, TextField } from '../forms/controls.tsx';
import { type FormContents, ifChanged, useForm } from '../forms/use-form.ts';
import { SettingsCard, type SettingsProps } from './settings-card.tsx';

const executors = [
  {
    value: 'POOLMGR',
    label: 'From the warm pool',
    hint: 'They are taken as calls need them, which makes cold starts short.',
  },
  { value: 'NEWDEPLOY', label: 'Dedicated', hint: 'They are started for this function alone.' },
] as const;

const count = { type: 'number', min: 0, required: true };

export function LimitSettings({ fn }: SettingsProps) {
  const { backend } = useViewer();
  const form = useForm({
    timeoutSeconds: String(fn.timeoutSeconds),
    streamSeconds: String(fn.streamSeconds),
    memory: fn.memory ?? '',
    minInstances: String(fn.minInstances),
    maxInstances: String(fn.maxInstances),
    requestsPerInstance: String(fn.requestsPerInstance),
    idleSeconds: String(fn.idleSeconds),
    executor: fn.executor,
    onceOnly: fn.onceOnly,
    targetCpuPercent: String(fn.targetCpuPercent ?? ''),
  });

  const input = ({ values, changes }: FormContents<typeof form.values>) => ({
    timeoutSeconds: ifChanged(changes.timeoutSeconds, Number),
    streamSeconds: ifChanged(changes.streamSeconds, Number),
    memory: changes.memory?.trim(),
    minInstances: ifChanged(changes.minInstances, Number),
    maxInstances: ifChanged(changes.maxInstances, Number),
    requestsPerInstance: ifChanged(changes.requestsPerInstance, Number),
    idleSeconds: ifChanged(changes.idleSeconds, Number),
    executor: changes.executor,
    ...(values.executor === 'POOLMGR'
      ? { onceOnly: changes.onceOnly }
      : { targetCpuPercent: ifChanged(changes.targetCpuPercent, Number) }),
  });

  const isPooled = form.values.executor === 'POOLMGR';
  return (
    <SettingsCard
      fn={fn}
      title="Limits and scaling"
      about="How long a call may take, and how large and how many its instances are."
      form={form}
      input={input}
    >
      <div className="field-grid">
        <TextField
          label="Timeout, in seconds"
          field={form.field('timeoutSeconds')}
          {...count}
          hint="A call that takes longer gets 504."
        />
        <TextField
          label="Memory limit"
          field={form.field('memory')}
          placeholder="The default"
          hint="Such as 512Mi. It applies once the code has loaded with it."
        />
      </div>
      <div className="field-grid">
        <TextField
          label="Fewest instances"
          field={form.field('minInstances')}
          {...count}
          hint="These run even with no calls."
        />
        <TextField
          label="Most instances"
          field={form.field('maxInstances')}
          {...count}
          hint="Further calls wait their turn."
        />
      </div>
      <MoreFields label="Streaming, idle time and concurrency">
        <div className="field-grid">
          <TextField
            label="Streaming time, in seconds"
            field={form.field('streamSeconds')}
            {...count}
            hint="For a call whose answer has begun. With 0, only the timeout applies."
          />
          <TextField
            label="Idle time, in seconds"
            field={form.field('idleSeconds')}
            {...count}
            hint="How long an instance is kept without a call."
          />
          <TextField
            label="Calls per instance"
            field={form.field('requestsPerInstance')}
            {...count}
            hint="How many it takes at once."
          />
        </div>
        {fn.executor !== 'CONTAINER' && (
          <Radios label="Instances" field={form.field('executor')} options={executors} />
        )}
        {isPooled && <Checkbox label="Use each instance for one call only" field={form.field('onceOnly')} />}
        {!isPooled && backend === 'kubernetes' && (
          <TextField
            label="CPU target, in percent"
            field={form.field('targetCpuPercent')}
            {...count}
            required={fn.targetCpuPercent !== null}
            placeholder="None"
            hint="An autoscaler adds instances above it. Once set, it can be changed but not removed."
          />
        )}
      </MoreFields>
    </SettingsCard>
  );
}
