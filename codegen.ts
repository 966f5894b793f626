import type { CodegenConfig } from '@graphql-codegen/cli';

const plugins = ['typescript', 'typescript-operations', 'typed-document-node'];
const typedStrings = {
  documentMode: 'string',
  enumsAsTypes: true,
  onlyOperationTypes: true,
  useTypeImports: true,
  scalars: { DateTime: 'string', JSON: 'unknown' },
};

const config: CodegenConfig = {
  schema: 'schema/schema.graphql',
  generates: {
    // The example operations, which the tests send.
    'test/generated/operations.ts': {
      documents: 'schema/operations/*.graphql',
      plugins,
      config: typedStrings,
    },
    'src/cli/api/generated/operations.ts': {
      documents: 'src/cli/api/operations/*.graphql',
      plugins,
      config: { ...typedStrings, skipTypename: true, avoidOptionals: { field: true } },
    },
    'src/web/generated/operations.ts': {
      documents: 'src/web/operations/*.graphql',
      plugins,
      config: { ...typedStrings, skipTypename: true, avoidOptionals: { field: true } },
    },
  },
};

export default config;
