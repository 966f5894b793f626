// Takes in users' code: it receives uploads, vets a file or a zip before it is stored, and lints it.
//
// Nothing here runs the code. Input that is past a limit is refused before it is unpacked or parsed, and
// nothing of refused code is left on disk.

export { type CodeInput, type CodeLimits, type VettedCode, withVettedCode } from './code-input.ts';
export { Linter } from './linter.ts';
export { Uploads } from './uploads.ts';
