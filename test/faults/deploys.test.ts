import { suiteNeeding } from '../support/needs.ts';
import { deploysUnderCalls } from './support/deploy-run.ts';

suiteNeeding('deploys', { npm: ['npm', '--version'] }, () => deploysUnderCalls(['POOLMGR', 'NEWDEPLOY']));
