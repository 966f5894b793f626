import { beforeAll } from 'vitest';
import { languageImageSettings, loadLanguageImage } from '../../support/language-images.ts';
import { suiteNeeding } from '../../support/needs.ts';
import { deploysUnderCalls } from '../support/deploy-run.ts';

suiteNeeding('deploys', { npm: ['npm', '--version'] }, () => {
  beforeAll(() => loadLanguageImage('nodejs'));
  deploysUnderCalls(['POOLMGR', 'NEWDEPLOY', 'CONTAINER'], languageImageSettings);
});
