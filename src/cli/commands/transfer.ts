import { createReadStream } from 'node:fs';
import { writeDurably } from '../../lib/files.ts';
import { readBundle } from '../../storage/zip/bundle.ts';
import { exportFormat } from '../../transfer/tenant/format.ts';
import type { ImportResult } from '../../transfer/tenant/tenant-import.ts';
import { requireFile } from '../file-failures.ts';
import { writeNewFile } from '../new-file.ts';
import { count } from '../terminal/format.ts';
import { examples } from '../usage.ts';
import { clientCommand } from './client.ts';

function queryOf(name: string | undefined, allowPartial = false): URLSearchParams {
  return new URLSearchParams({ ...(name !== undefined && { name }), allowPartial: String(allowPartial) });
}

export const exportCommand = clientCommand((command, { api, out, shell }) => {
  command
    .description("Admin only. The file does not hold the tenant's tokens.")
    .argument('<tenant>', 'The tenant')
    .argument('<file>', 'The zip to write, which must not exist')
    .option('--allow-partial', 'Go on without what an export cannot hold')
    .addHelpText('after', examples('tenantry export acme acme.zip'))
    .action(async (tenant, file, { allowPartial }) => {
      const { name, functions, leftOut } = await writeNewFile(shell, file, async (draft) => {
        await api.download(`/export?${queryOf(tenant, allowPartial)}`, (content) =>
          writeDurably(draft, content),
        );
        return readBundle(draft, exportFormat, async ({ contents }) => contents);
      });
      out.done(
        { name, functions: functions.length, leftOut },
        `Exported ${name} to ${file}, with ${count(functions.length, 'function')}.`,
      );
      for (const what of leftOut) out.remark(`Left out: ${what}`);
    });
});

export const importCommand = clientCommand((command, { api, out, shell }) => {
  command
    .description('Admin only. The tenant must be new or empty. If it fails, run it again.')
    .argument('<file>', 'A zip from "tenantry export"')
    .option('--as <name>', 'A name in place of the one that the tenant had')
    .option('--allow-partial', 'Go on without what this server cannot take')
    .addHelpText(
      'after',
      examples(
        'tenantry import acme.zip --url https://tenantry.example.com',
        'tenantry import acme.zip --as acme-copy',
      ),
    )
    .action(async (file, { as, allowPartial }) => {
      const zip = createReadStream(await requireFile(shell.cwd, file));
      const path = `/import?${queryOf(as, allowPartial)}`;
      const result = await api.sendZip<ImportResult>(path, zip);
      const { name, changed, suspended, functions, domains, leftOut } = result;
      if (!changed)
        return out.done(result, `${name} has been imported from this file already. Nothing changed.`);
      out.done(result, `Imported ${name}, with ${count(functions, 'function')}.`);
      if (domains.length > 0) out.remark(`Its domains: ${domains.join(', ')}`);
      for (const what of leftOut) out.remark(`Left out: ${what}`);
      out.remark(`Tokens do not move. To make one: tenantry token create NAME --tenant ${name}`);
      if (suspended) out.remark(`It is suspended, as it was. To serve it: tenantry tenant resume ${name}`);
    });
});
