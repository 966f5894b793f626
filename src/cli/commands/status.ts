import { LanguageSupportDocument, SystemStatusDocument } from '../api/generated/operations.ts';
import { unlessUnavailable } from '../api/refusals.ts';
import { Failure } from '../failure.ts';
import { columns, details, section } from '../terminal/layout.ts';
import { green, red, yellow } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import { clientCommand } from './client.ts';

export const statusCommand = clientCommand((command, { api, out }) => {
  command
    .description("A tenant's token gets only the languages. It exits with 5 if the server is not ready.")
    .addHelpText('after', examples('tenantry status', 'tenantry status --json | jq .system.problems'))
    .action(async () => {
      const { system } = await api.query(SystemStatusDocument, {}).catch((error: unknown) => {
        // If the token is good for nothing at all, the next query says so.
        if (error instanceof Failure && error.kind === 'denied') return { system: null };
        throw error;
      });
      const reading = api.query(LanguageSupportDocument, {});
      const answer = system?.ready === false ? (await unlessUnavailable(reading)).answer : await reading;
      const languages = answer?.languages ?? [];
      const languageRows = languages.map(({ language, available, version, styles, problem }) => [
        language.toLowerCase(),
        available ? (version ?? '') : yellow('not available'),
        available ? styles.join(', ').toLowerCase() : (problem ?? ''),
      ]);
      const health = system && [
        ...details({
          Status: system.ready ? green('ready') : red('not ready'),
          Version: system.version,
          Backend: system.backend,
          History: [system.history.store, system.history.problem ? red(`: ${system.history.problem}`) : ''],
          Lost: system.history.lost
            .filter(({ count }) => count > 0)
            .map(({ kind, count }) => `${count} ${kind}`)
            .join(', '),
          Watches: `${system.watches.filter(({ healthy }) => healthy).length} of ${system.watches.length} open`,
        }),
        ...section('Problems', system.problems.map(red)),
      ];
      out.result({ system, languages }, [
        ...(health ?? []),
        ...section('Languages', columns(languageRows)).slice(health ? 0 : 1),
      ]);
      if (system?.ready === false) throw new Failure('unavailable', 'The server is not ready.');
    });
});
