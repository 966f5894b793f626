import * as z from 'zod';
import { fields, language, optional, style, text } from '../fields.ts';
import { route } from '../route.ts';

export const lintRoute = route({
  method: 'POST',
  path: '/ai/lint-archive',
  scope: 'READ',
  id: 'lintArchive',
  summary: "Checks the syntax of a zip's source files, without running or keeping them.",
  answersEarly: true,
  form: fields({
    entrypoint: optional(text).describe('Also checks that this `module.function` exists.'),
    style: optional(style).describe('The style that the entrypoint is read in. `fission` unless given.'),
    language: optional(language).describe('Requires a file in this language. Any but `go`.'),
  }),
  answer: z.object({
    ok: z.boolean().describe('Whether every result passed.'),
    results: z.array(
      z.object({
        file: z.string().describe("The file's path, or the entrypoint."),
        ok: z.boolean(),
        output: z.string().optional().describe('The finding. A file that passed has none.'),
      }),
    ),
  }),
  errors: { 400: 'There is no zip, or it has no source file to check.' },
  refusalStatuses: { UNSUPPORTED: 400 },
  async handle({ services, input: { upload, unzipLimits: limits, ...options }, share }) {
    const report = await services.linter.lintArchive(share.party, upload.path, {
      ...options,
      style: options.style ?? 'fission',
      limits,
      signal: share.gone,
    });
    return { ok: report.ok, results: report.results.map(({ file, ok, output }) => ({ file, ok, output })) };
  },
});
