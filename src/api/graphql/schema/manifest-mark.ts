import { builder } from './builder.ts';
import type { InputBuilder } from './payload.ts';

const ManifestMarkInput = builder.inputType('ManifestMarkInput', {
  description:
    'Says which manifest a change comes from. The steps of `manifestDifference` have it filled in.',
  fields: (t) => ({
    name: t.string({ required: true, description: "The manifest's name." }),
    owns: t.boolean({
      description: "Whether the object becomes the manifest's, whose prune may remove it. True unless given.",
    }),
    keys: t.stringList({
      description: 'For a tenant or a secret: all the settings or keys that the manifest gives it.',
    }),
  }),
});

/** For the input of each mutation that creates or updates something that a manifest can describe. */
export const manifestField = (t: InputBuilder) => ({
  manifest: t.field({
    type: ManifestMarkInput,
    description: 'Stored with the change. Without it, the object keeps the mark that it has.',
  }),
});
