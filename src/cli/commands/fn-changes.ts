import { DeleteFunctionDocument, RollbackFunctionDocument } from '../api/generated/operations.ts';
import { required, single, wholeNumber } from '../syntax/parameters.ts';
import { commandInTenant } from './client-command.ts';

const args = { name: required('The function') };

export const rollback = commandInTenant(
  {
    about: '"tenantry fn get" lists the revisions that are kept.',
    args,
    flags: { to: single('REVISION', 'Default: the one before the last deployed', wholeNumber) },
    examples: ['tenantry fn rollback hello --tenant acme', 'tenantry fn rollback hello --tenant acme --to 3'],
  },
  async ({ api, out, namespace, args: { name }, flags }) => {
    const { function: fn } = await api.change(RollbackFunctionDocument, {
      namespace,
      name,
      revision: flags.to,
    });
    out.done(fn, `${name} is back at revision ${fn.revision}.`);
  },
);

export const remove = commandInTenant(
  { args, examples: ['tenantry fn delete hello --tenant acme'] },
  async ({ api, out, namespace, args: { name } }) =>
    out.done(await api.change(DeleteFunctionDocument, { namespace, name }), `Deleted the function ${name}.`),
);
