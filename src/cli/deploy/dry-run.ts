import type { HandlerStyle, Language } from '../api/generated/operations.ts';
import type { Client } from '../commands/client.ts';
import { count } from '../terminal/format.ts';
import { dim } from '../terminal/text.ts';
import { inferLanguage } from './infer.ts';
import { leftOutLines, shown } from './left-out.ts';
import { onServer, requireNeededFiles } from './needed.ts';
import { openSource, requireUnsent } from './source.ts';

/** Lists what a deploy would send, and then fails if a first deploy would stop for a file that is left out. */
export async function dryRun(
  { out, shell }: Client,
  path: string,
  given: {
    readonly language?: Language;
    readonly entrypoint?: string;
    readonly style?: HandlerStyle;
    readonly buildSecret?: string;
    readonly variablesFile?: readonly string[];
  },
): Promise<void> {
  const source = await openSource(shell, path);
  const { files } = source;
  const leftOut = (source.folder?.leftOut ?? []).map(({ path, reason }) => ({ path, reason }));
  out.result({ files, leftOut }, files.map(shown));
  if (!out.json) {
    for (const line of leftOutLines(leftOut, leftOut.length)) out.remark(dim(line));
    out.remark(`${count(files.length, 'file')} would be sent. Nothing was deployed.`);
  }
  await requireUnsent(shell, source, given.variablesFile);
  const { language = inferLanguage(source.seen), entrypoint, style, buildSecret } = given;
  const target = { entrypoint, style: style && onServer(style), hasBuildSecret: Boolean(buildSecret) };
  if (language) await requireNeededFiles(source, language, target);
}
