import { mutate } from '../data/requests.ts';
import { FormDialog } from '../forms/form-dialog.tsx';
import { useForm } from '../forms/use-form.ts';
import { UpdateTenantDocument } from '../generated/operations.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { TermFields } from './term-fields.tsx';
import { type TermValues, termsInput } from './terms.ts';

export function LimitsDialog({
  own,
  inherited,
  onClose,
}: {
  own: TermValues;
  inherited: TermValues;
  onClose(): void;
}) {
  const { name, tenancy, plan } = useTenant();
  const form = useForm(own);
  return (
    <FormDialog
      title={`Edit the limits of ${name}`}
      submit="Save"
      form={form}
      editing
      onSubmit={({ changes }) =>
        mutate(UpdateTenantDocument, { name, expectedTenancy: tenancy, ...termsInput(changes) })
      }
      onClose={onClose}
    >
      <p className="muted">
        An empty field follows {plan && `the plan ${plan}, or else `}the server’s default. Nothing is deleted
        to fit.
      </p>
      <TermFields form={form} inherited={inherited} />
    </FormDialog>
  );
}
