import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { acceptSignInLink } from './data/credential.ts';
import { Dashboard } from './shell/dashboard.tsx';
import { applyStoredTheme } from './shell/theme.tsx';

acceptSignInLink();
// A link that is pasted into an open dashboard changes only the fragment, and loads nothing.
addEventListener('hashchange', acceptSignInLink);
applyStoredTheme();

createRoot(document.getElementById('root') ?? document.body).render(
  <StrictMode>
    <Dashboard />
  </StrictMode>,
);
