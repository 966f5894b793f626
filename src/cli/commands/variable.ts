import {
  ChangeVariablesDocument,
  type VariableInput,
  VariablesDocument,
} from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import { yellow } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import { clientGroup } from './client.ts';
import { readEntries, takingEntries } from './entries.ts';

export const variableCommands = clientGroup(({ api, out, shell, commandInTenant }) => {
  const read = async (namespace: string, name: string) =>
    found((await api.query(VariablesDocument, { namespace, name })).function, 'function', name, namespace)
      .variables;

  async function change(namespace: string, name: string, variables: VariableInput[]): Promise<void> {
    const { function: fn } = await api.change(ChangeVariablesDocument, { namespace, name, variables });
    const names = fn.variables.map((variable) => variable.name).join(', ');
    out.done(fn.variables, names ? `${name} has the variables: ${names}.` : `${name} has no variables.`);
  }

  takingEntries(
    commandInTenant('set', "Set some of a function's environment variables").argument(
      '<function>',
      'The function',
    ),
  )
    .description(
      'The next call sees them, with no deploy and no new revision. Whoever may read the function can read them, so keep passwords in "tenantry secret".',
    )
    .addHelpText(
      'after',
      examples(
        'tenantry variable set hello STAGE=test LOG_LEVEL=debug --tenant acme',
        'tenantry variable set hello --variables-file .env --tenant acme',
      ),
    )
    .action(async (name, literals, { tenant: namespace, ...options }) => {
      const entries = await readEntries(shell, literals, options);
      await change(
        namespace,
        name,
        entries.map(({ key, value }) => ({ name: key, value })),
      );
    });

  commandInTenant('list', "List a function's variables, with their values")
    .argument('<function>', 'The function')
    .addHelpText('after', examples('tenantry variable list hello --tenant acme'))
    .action(async (name, { tenant: namespace }) =>
      out.list(
        await read(namespace, name),
        (variable) => variable,
        `No variables yet. Add one: tenantry variable set ${name} <key>=<value>`,
      ),
    );

  commandInTenant('unset', "Remove some of a function's variables")
    .argument('<function>', 'The function')
    .argument('<key...>', 'The variables')
    .addHelpText('after', examples('tenantry variable unset hello STAGE LOG_LEVEL --tenant acme'))
    .action(async (name, keys, { tenant: namespace }) => {
      const present = new Set((await read(namespace, name)).map((variable) => variable.name));
      await change(
        namespace,
        name,
        keys.map((key) => ({ name: key })),
      );
      for (const key of keys) if (!present.has(key)) out.remark(yellow(`${key} was not set.`));
    });
});
