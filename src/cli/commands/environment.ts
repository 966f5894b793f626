import { Option } from '@commander-js/extra-typings';
import { allPages } from '../../client/all-pages.ts';
import {
  CreateEnvironmentDocument,
  DeleteEnvironmentDocument,
  EnvironmentsDocument,
  FindEnvironmentDocument,
  TenantEnvironmentsDocument,
  UpdateEnvironmentDocument,
} from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import { languages, languageWords } from '../deploy/infer.ts';
import { Failure } from '../failure.ts';
import { red } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import { clientGroup } from './client.ts';
import { oneOf, someText, wholeNumber } from './values.ts';

export const environmentCommands = clientGroup(({ api, out, commandAcrossTenants, commandInTenant }) => {
  commandInTenant('set', 'Create or change an environment')
    .description(
      'An environment is a runtime with a pool of warm instances. For one that exists, what is not given stays as it is. For environment variables, see "tenantry variable".',
    )
    .argument('<name>', 'The environment')
    .option(
      '--language <language>',
      `${languageWords}. It can change only while no function uses it`,
      oneOf(languages),
    )
    .addOption(
      new Option('--image <image>', "An image that speaks Fission's runtime protocol")
        .argParser(someText)
        .conflicts('language'),
    )
    .option('--pool-size <count>', 'The warm instances to keep', wholeNumber)
    .option('--cpu <amount>', "Each instance's CPU limit, such as 500m. '' for the default")
    .option('--memory <amount>', "Each instance's memory limit, such as 256Mi. '' for the default")
    .addHelpText(
      'after',
      examples(
        'tenantry environment set large --language python --memory 2Gi --pool-size 1 --tenant acme',
        'tenantry fn deploy report.py --environment large --tenant acme',
      ),
    )
    .action(async (name, { tenant: namespace, language, image, poolSize, cpu, memory }) => {
      const input = { namespace, name, language, image, poolSize, cpu, memory };
      const { environment: existing } = await api.query(FindEnvironmentDocument, { namespace, name });
      if (!existing && !language && !image)
        throw new Failure('usage', 'A new environment needs --language or --image.');
      const { environment } = await (existing
        ? api.change(UpdateEnvironmentDocument, input)
        : api.change(CreateEnvironmentDocument, input));
      out.done(environment, `${existing ? 'Updated' : 'Created'} the environment ${name}.`);
      if (environment.problem && !out.json) out.remark(environment.problem);
    });

  commandAcrossTenants('list', 'List environments, with the functions that use each')
    .addHelpText('after', examples('tenantry environment list --tenant acme'))
    .action(async ({ tenant }) => {
      const environments = await allPages(async (after) => {
        if (!tenant) return (await api.query(EnvironmentsDocument, { after })).environments;
        const { namespace } = await api.query(TenantEnvironmentsDocument, { namespace: tenant, after });
        return found(namespace, 'tenant', tenant).environments;
      });
      out.list(
        environments,
        (environment) => ({
          tenant: tenant ? '' : environment.namespace.name,
          name: environment.name,
          runtime: environment.language?.toLowerCase() ?? environment.image,
          pool: String(environment.poolSize),
          cpu: environment.cpu ?? '',
          memory: environment.memory ?? '',
          'used by': environment.functions.map((fn) => fn.name).join(', ') || '-',
          problem: red(environment.problem ?? ''),
        }),
        'No environments yet. The first function in each language makes one.',
      );
    });

  commandInTenant('delete', 'Delete an environment')
    .description('No function may be using it.')
    .argument('<name>', 'The environment')
    .addHelpText('after', examples('tenantry environment delete large --tenant acme'))
    .action(async (name, { tenant: namespace }) =>
      out.done(
        await api.change(DeleteEnvironmentDocument, { namespace, name }),
        `Deleted the environment ${name}.`,
      ),
    );
});
