import { FieldGroup } from '../forms/controls.tsx';
import { useField } from '../forms/field.tsx';
import type { Entry } from '../forms/merge.ts';
import { addingRow, removingRow } from '../forms/row-focus.ts';
import type { Binding } from '../forms/use-form.ts';
import { useFunctionNames } from '../tenant/function-links.tsx';
import { Button } from '../ui/button.tsx';

/** The functions of a route: each entry is a name, with its weight. */
export function TargetsField({ field }: { field: Binding<Entry[]> }) {
  const { value: targets, onChange } = field;
  const names = useFunctionNames();
  const unchosen = names?.filter((name) => !targets.some(({ key }) => key === name)) ?? [];
  const isShared = targets.length > 1;
  const total = targets.reduce((sum, { value }) => sum + Number(value), 0);
  const hint =
    isShared &&
    `Each function's percentage of the calls. They add up to ${total}${total === 100 ? '' : ', and must make 100'}.`;
  const {
    attributes: { disabled, 'aria-invalid': invalid },
    notes,
  } = useField({ label: 'Functions', field, hint });

  return (
    <FieldGroup label={isShared ? 'Functions' : 'Function'} notes={notes}>
      {targets.map((target, index) => {
        const which = `function ${index + 1}`;
        const common = { disabled, required: true, 'aria-invalid': invalid };
        return (
          <div key={which} className="field target">
            <select
              {...common}
              aria-label={`Name of ${which}`}
              value={target.key}
              onChange={(event) => onChange(targets.with(index, { ...target, key: event.target.value }))}
            >
              <option value={target.key}>
                {target.key || (names?.length === 0 ? 'Deploy a function first' : 'Choose a function')}
              </option>
              {unchosen.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
            {isShared && (
              <input
                {...common}
                aria-label={`Share of ${which}`}
                type="number"
                min={0}
                value={target.value}
                onChange={(event) => onChange(targets.with(index, { ...target, value: event.target.value }))}
              />
            )}
            {isShared && !disabled && (
              <Button
                variant="quiet"
                icon="close"
                aria-label={`Remove ${which}`}
                onClick={removingRow(() => onChange(targets.toSpliced(index, 1)))}
              />
            )}
          </div>
        );
      })}
      {!disabled && targets.length < (names?.length ?? 0) && (
        <div className="row">
          <Button
            icon="plus"
            onClick={addingRow(() =>
              onChange([...targets, { key: '', value: String(Math.max(0, 100 - total)) }]),
            )}
          >
            Share with another function
          </Button>
        </div>
      )}
    </FieldGroup>
  );
}
