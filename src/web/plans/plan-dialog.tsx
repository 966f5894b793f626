import { mutate } from '../data/requests.ts';
import { TextField } from '../forms/controls.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { useForm } from '../forms/use-form.ts';
import { type ListedPlanFragment, SetPlanDocument } from '../generated/operations.ts';
import { TermFields } from '../limits/term-fields.tsx';
import { termsInput, termValues } from '../limits/terms.ts';
import { formatCountOf } from '../ui/format.ts';

interface PlanDialogProps {
  /** Absent for a new one. */
  plan?: ListedPlanFragment;
  readOnly?: boolean;
  onClose(): void;
}

export function PlanDialog({ plan, readOnly, onClose }: PlanDialogProps) {
  const form = useForm({ name: plan?.name ?? '', ...termValues(plan) });
  const exists = plan !== undefined;
  // For what the plan sets itself, the API does not tell what would apply otherwise.
  const unknown = plan?.quota.map(({ name }) => name) ?? [];
  // These follow the number of functions.
  if ('functions' in form.changes) unknown.push('routes', 'packages');
  const defaults = plan?.effectiveQuota.filter(({ name }) => !unknown.includes(name));
  return (
    <FormDialog
      title={plan ? `${readOnly ? 'The' : 'Edit the'} plan ${plan.name}` : 'New plan'}
      submit={plan ? 'Save' : 'Create'}
      form={form}
      editing={exists}
      readOnly={readOnly}
      onSubmit={({ values, changes }) =>
        mutate(SetPlanDocument, { name: values.name.trim(), expectExisting: exists, ...termsInput(changes) })
      }
      onClose={onClose}
    >
      {!plan && (
        <TextField
          label="Name"
          field={form.field('name')}
          placeholder="pro"
          hint="Lower-case letters, digits and hyphens."
          required
        />
      )}
      <p className="muted">
        Where a field is empty, the server's default applies.
        {plan &&
          plan.tenantCount > 0 &&
          !readOnly &&
          ` A change reaches ${formatCountOf(plan.tenantCount, 'tenant')}, and nothing is deleted to fit.`}
      </p>
      <TermFields form={form} inherited={termValues({ quota: defaults ?? [], limits: {} })} />
    </FormDialog>
  );
}
