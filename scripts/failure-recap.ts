// A vitest reporter. A later suite's output buries an earlier one's failures, so they are named again at the end.
import { appendFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import type { Reporter, SerializedError, TestModule } from 'vitest/node';

const linesOfAnError = 12;

function entry(title: string, errors: readonly SerializedError[]): string {
  const [first] = errors;
  if (!first) return '';
  const place = first.stacks?.map(({ file, line }) => `at ${file}:${line}`).slice(0, 3) ?? [];
  const text = stripVTControlCharacters(`${first.message}\n${first.diff ?? ''}`);
  const lines = [...text.split('\n').filter(Boolean).slice(0, linesOfAnError), ...place];
  return `FAILED ${title}\n${lines.map((line) => `    ${line.slice(0, 300)}\n`).join('')}`;
}

function entriesOf(module: TestModule): string[] {
  const file = `(${module.project.name}) ${module.relativeModuleId}`;
  const { children } = module;
  return [
    entry(file, module.errors()),
    ...[...children.allSuites()].map((suite) => entry(`${file} > ${suite.fullName}`, suite.errors())),
    ...[...children.allTests('failed')].map((test) =>
      entry(`${file} > ${test.fullName}`, test.result().errors ?? []),
    ),
  ];
}

export default class FailureRecap implements Reporter {
  onTestRunEnd(modules: readonly TestModule[], unhandled: readonly SerializedError[]): void {
    const closingLog = process.env.TENANTRY_TEST_CLOSING_LOG;
    if (!closingLog) return;
    const outside = unhandled.map((error) =>
      entry(`outside any test, in ${error.VITEST_TEST_PATH}`, [error]),
    );
    appendFileSync(closingLog, [...modules.flatMap(entriesOf), ...outside].join(''));
  }
}
