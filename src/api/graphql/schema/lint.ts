import { collectCodeProblems, hasCode, withZip } from '../../../code/code-input.ts';
import type { LintReport, LintResult } from '../../../code/lint-report.ts';
import type { LintProblem } from '../../../code/parsers/protocol.ts';
import { Problems } from '../../../lib/refusal.ts';
import { builder } from './builder.ts';
import { withUpload, zipHelp } from './code-input.ts';
import { LanguageEnum, StyleEnum } from './language.ts';
import { given } from './payload.ts';

const takesLintTurns = { cost: 10_000, hasOwnTurns: true };

const styleHelp =
  'The style that the entrypoint is read in. Unless given, the one that a new function would get.';

const LintProblemType = builder.objectRef<LintProblem>('LintProblem').implement({
  description: 'A syntax error.',
  fields: (t) => ({
    message: t.exposeString('message', { description: "What is wrong, in the parser's words." }),
    line: t.exposeInt('line', { description: 'Counted from 1.' }),
    column: t.exposeInt('column', { description: 'Counted from 1.' }),
  }),
});

const LintResultType = builder.objectRef<LintResult>('LintResult').implement({
  description: 'The check of one source file, or of the entrypoint.',
  fields: (t) => ({
    file: t.exposeString('file', { description: "The file's path, or the entrypoint." }),
    ok: t.exposeBoolean('ok', { description: 'Whether it passed.' }),
    output: t.exposeString('output', {
      nullable: true,
      description: 'The finding as text. Null for a file that passed.',
    }),
    problems: t.expose('problems', {
      type: [LintProblemType],
      description: "The file's first syntax errors.",
    }),
  }),
});

const LintReportType = builder.objectRef<LintReport>('LintReport').implement({
  description: 'What a syntax check found.',
  fields: (t) => ({
    ok: t.exposeBoolean('ok', { description: 'Whether every result passed.' }),
    style: t.expose('style', {
      type: StyleEnum,
      description: 'The style that was given, or else the one that a new function with this code would get.',
    }),
    results: t.expose('results', {
      type: [LintResultType],
      description: 'One for each source file, then one for the entrypoint if it was given.',
    }),
  }),
});

builder.queryField('lintCode', (t) =>
  t.field({
    type: LintReportType,
    extensions: takesLintTurns,
    description: 'Checks the syntax of inline code, without running or keeping it.',
    args: {
      language: t.arg({ type: LanguageEnum, required: true, description: 'Any but `GO`.' }),
      code: t.arg.string({ required: true, description: 'The source of one file.' }),
      entrypoint: t.arg.string({ description: 'Also checks that the code has this function.' }),
      style: t.arg({ type: StyleEnum, description: styleHelp }),
    },
    resolve: (_root, { language, code, entrypoint, style }, { services, share }) =>
      services().linter.lintCode(share.party, {
        language,
        code,
        entrypoint: entrypoint ?? undefined,
        style: style ?? undefined,
        signal: share.gone,
      }),
  }),
);

builder.queryField('lintArchive', (t) =>
  t.field({
    type: LintReportType,
    extensions: takesLintTurns,
    description: "Checks the syntax of a zip's source files, without running or keeping them.",
    args: {
      archiveBase64: t.arg.string({ description: zipHelp.archiveBase64 }),
      upload: t.arg.string({ description: `${zipHelp.upload} It can still be deployed afterwards.` }),
      language: t.arg({ type: LanguageEnum, description: 'Requires a file in this language. Any but `GO`.' }),
      entrypoint: t.arg.string({ description: 'Also checks that this module and function exist.' }),
      style: t.arg({ type: StyleEnum, description: styleHelp }),
    },
    resolve: (_root, args, context) =>
      withUpload(context, given(args), 'keep', (input) => {
        const { linter, spool, limits } = context.services();
        const problems = new Problems();
        if (!hasCode(input)) problems.add('upload', 'Give archiveBase64 or upload.');
        collectCodeProblems(problems, input, limits);
        problems.throwIfAny();
        return withZip({ spool, limits }, input, (path) =>
          linter.lintArchive(context.share.party, path, { ...input, limits, signal: context.signal() }),
        );
      }),
  }),
);
