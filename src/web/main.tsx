import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { resumeSession } from './data/credential.ts';
import { discardDraftsOnSignOut } from './data/drafts.ts';
import { warnOfUndeployedCode } from './function/undeployed-code.ts';
import { Dashboard } from './shell/dashboard.tsx';
import { acceptSignInLink } from './shell/sign-in-link.ts';
import { applyStoredTheme } from './shell/theme.tsx';
import { followHistory } from './ui/navigation.tsx';

followHistory();
resumeSession();
discardDraftsOnSignOut();
warnOfUndeployedCode();
acceptSignInLink();
// A link that is pasted into an open dashboard changes only the fragment, and loads nothing.
addEventListener('hashchange', acceptSignInLink);
applyStoredTheme();

createRoot(document.getElementById('root') ?? document.body).render(
  <StrictMode>
    <Dashboard />
  </StrictMode>,
);
