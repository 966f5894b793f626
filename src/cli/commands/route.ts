import { Option } from '@commander-js/extra-typings';
import { allPages } from '../../client/all-pages.ts';
import {
  CreateRouteDocument,
  DeleteRouteDocument,
  FindRouteDocument,
  type RouteFragment,
  RoutesDocument,
  type RouteTargetInput,
  TenantRoutesDocument,
  UpdateRouteDocument,
} from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import { relativeTime } from '../terminal/format.ts';
import { details, section } from '../terminal/layout.ts';
import { bold, red, type Text } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import { accessIn, withAccessOptions } from './access-options.ts';
import { clientGroup } from './client.ts';
import { percentage } from './fn-canary.ts';
import { commaList, httpMethod, type Parse, pair, someText } from './values.ts';

const target: Parse<RouteTargetInput> = (text) => {
  if (!text.includes('=')) return { name: text };
  const [name, weight] = pair('=')(text);
  return { name, weight: percentage(0, 100)(weight) };
};

export const routeCommands = clientGroup(({ api, out, commandAcrossTenants, commandInTenant }) => {
  withAccessOptions(commandInTenant('set', 'Create or change a route'))
    .description('For one that exists, what is not given stays as it is.')
    .argument('<name>', 'The route')
    .option(
      '--function <name[=weight]>',
      "All that it calls, such as shop or old=90,new=10. At first the function of the route's name",
      commaList(target),
    )
    .option(
      '--path <path>',
      "Its path below the tenant's prefix, with any {variable} or a final /*. At first /<name>",
      someText,
    )
    .addOption(
      new Option('--prefix <path>', 'Match this path and all below it').argParser(someText).conflicts('path'),
    )
    .option('--keep-prefix', 'Show the function the whole path, and not only what follows the prefix')
    .option('--no-keep-prefix', 'Stop that again')
    .option('--host <host>', "Answer only for this host. '' for any")
    .option('--methods <methods>', 'Its methods, such as get,put. At first GET', commaList(httpMethod))
    .addHelpText(
      'after',
      examples(
        "tenantry route set item --function orders --path '/orders/{id}' --methods get,put --public -t acme",
        'tenantry route set shop --function shop-v1=90,shop-v2=10 --prefix /shop -t acme',
        'tenantry route set shop --cors https://app.example.com -t acme',
      ),
    )
    .action(async (name, options) => {
      const { tenant: namespace, function: functions, path, prefix, keepPrefix, host, methods } = options;
      const input = { namespace, name, route: path, prefix, keepPrefix, host, methods, ...accessIn(options) };
      const { httpTrigger: existing } = await api.query(FindRouteDocument, { namespace, name });
      const { httpTrigger: route } = await (existing
        ? api.change(UpdateRouteDocument, { ...input, functions })
        : api.change(CreateRouteDocument, { ...input, functions: functions ?? [{ name }] }));
      out.done(
        route,
        `The ${accessOf(route)} route ${name} sends ${route.methods.join(', ')} ${urlOf(route)} to ${targetsOf(route)}.`,
      );
      if (route.problem && !out.json) out.remark(route.problem);
    });

  commandAcrossTenants('list', "List routes, including functions' own")
    .addHelpText('after', examples('tenantry route list --tenant acme'))
    .action(async ({ tenant }) => {
      const routes = await allPages(async (after) => {
        if (!tenant) return (await api.query(RoutesDocument, { after })).httpTriggers;
        const { namespace } = await api.query(TenantRoutesDocument, { namespace: tenant, after });
        return found(namespace, 'tenant', tenant).httpTriggers;
      });
      out.list(
        routes,
        (route) => ({
          tenant: tenant ? '' : route.namespace.name,
          name: route.name,
          access: accessOf(route),
          methods: route.methods.join(' '),
          url: urlOf(route),
          host: route.host ?? '',
          functions: targetsOf(route),
          problem: red(route.problem ?? ''),
        }),
        'No routes yet. Add one: tenantry route set <name> --function <name>',
      );
    });

  commandInTenant('get', "Show a route's URLs, weights and CORS setting")
    .argument('<name>', 'The route')
    .addHelpText('after', examples('tenantry route get shop --tenant acme'))
    .action(async (name, { tenant: namespace }) => {
      const { httpTrigger } = await api.query(FindRouteDocument, { namespace, name });
      const route = found(httpTrigger, 'route', name, namespace);
      out.result(route, [
        ...details({
          Name: bold(route.name),
          Problem: route.problem && red(route.problem),
          Functions: targetsOf(route),
          URL: route.url,
          'Tenant URL': route.tenantUrl,
          'Domain URLs': route.domainUrls.join(' '),
          Path: !route.prefix && route.route,
          Prefix: route.prefix && `${route.prefix}${route.keepPrefix ? ', which the function sees too' : ''}`,
          Host: route.host,
          Access: `${accessOf(route)}, ${route.methods.join(' ')}`,
          'Ignored fields': route.unsupportedFields.join(', '),
          Created: relativeTime(route.createdAt),
        }),
        ...section('CORS', corsLines(route)),
      ]);
    });

  commandInTenant('delete', 'Delete a route')
    .description('Its functions stay.')
    .argument('<name>', 'The route')
    .addHelpText('after', examples('tenantry route delete shop --tenant acme'))
    .action(async (name, { tenant: namespace }) =>
      out.done(await api.change(DeleteRouteDocument, { namespace, name }), `Deleted the route ${name}.`),
    );
});

const accessOf = (route: RouteFragment): string => (route.public ? 'public' : 'private');

const urlOf = ({ url, prefix }: RouteFragment): string => (prefix ? `${url.replace(/\/$/, '')}/*` : url);

/** As `--function` takes them. */
function targetsOf({ functions }: RouteFragment): string {
  return functions.map(({ name, weight }) => (functions.length > 1 ? `${name}=${weight}` : name)).join(',');
}

function corsLines({ cors }: RouteFragment): Text[] {
  if (!cors) return [];
  return details({
    Origins: cors.allowOrigins.join(' '),
    Credentials: cors.allowCredentials && 'allowed',
    Methods: cors.allowMethods.join(' '),
    Headers: cors.allowHeaders.join(' '),
    'Exposed headers': cors.exposeHeaders.join(' '),
    'Max age': cors.maxAge,
  });
}
