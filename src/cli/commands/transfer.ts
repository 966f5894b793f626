import { createReadStream } from 'node:fs';
import { writeDurably } from '../../lib/files.ts';
import { readBundle } from '../../storage/zip/bundle.ts';
import { exportFormat } from '../../transfer/tenant/format.ts';
import type { ImportResult } from '../../transfer/tenant/tenant-import.ts';
import { requireFile } from '../file-failures.ts';
import { writeNewFile } from '../new-file.ts';
import { required, text, toggle } from '../syntax/parameters.ts';
import { count } from '../terminal/format.ts';
import { clientCommand } from './client-command.ts';

function queryOf(name: string | undefined, allowPartial: boolean): URLSearchParams {
  return new URLSearchParams({ ...(name !== undefined && { name }), allowPartial: String(allowPartial) });
}

export const exportTenant = clientCommand(
  {
    about: "Admin only. The file holds the tenant's code and secrets, but not its tokens.",
    args: { tenant: required('The tenant'), file: required('The zip to write, which must not exist') },
    flags: { 'allow-partial': toggle('Go on without what an export cannot hold') },
    examples: ['tenantry export acme acme.zip'],
  },
  async ({ api, out, args: { tenant, file }, flags }) => {
    const { name, functions, leftOut } = await writeNewFile(file, async (draft) => {
      await api.download(`/export?${queryOf(tenant, flags['allow-partial'])}`, (content) =>
        writeDurably(draft, content),
      );
      return readBundle(draft, exportFormat, async ({ contents }) => contents);
    });
    out.done(
      { name, functions: functions.length, leftOut },
      `Exported ${name} to ${file}, with ${count(functions.length, 'function')}.`,
    );
    for (const what of leftOut) out.remark(`Left out: ${what}`);
  },
);

export const importTenant = clientCommand(
  {
    about: 'Admin only. The tenant must be new or empty. If it fails, run it again.',
    args: { file: required('A zip from "tenantry export"') },
    flags: {
      as: text('NAME', 'A name in place of the one that the tenant had'),
      'allow-partial': toggle('Go on without what this server cannot take'),
    },
    examples: [
      'tenantry import acme.zip --url https://tenantry.example.com',
      'tenantry import acme.zip --as acme-copy',
    ],
  },
  async ({ api, out, args: { file }, flags }) => {
    await requireFile(file);
    const path = `/import?${queryOf(flags.as, flags['allow-partial'])}`;
    const result = await api.sendZip<ImportResult>(path, createReadStream(file));
    const { name, changed, suspended, functions, leftOut } = result;
    if (!changed)
      return out.done(result, `${name} has been imported from this file already. Nothing changed.`);
    out.done(result, `Imported ${name}, with ${count(functions, 'function')}.`);
    for (const what of leftOut) out.remark(`Left out: ${what}`);
    out.remark(`Tokens do not move. To make one: tenantry token create NAME --tenant ${name}`);
    if (suspended) out.remark(`It is suspended, as it was. To serve it: tenantry tenant resume ${name}`);
  },
);
