import type { Page } from 'playwright-core';

/** Keeps the page's next mutation of this name from the server until it is released, as a slow network would. */
export async function hold(
  page: Page,
  mutation: string,
): Promise<{ arrived: Promise<void>; release(): void }> {
  let release!: () => void;
  let arrive!: () => void;
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const arrived = new Promise<void>((resolve) => {
    arrive = resolve;
  });
  await page.route('**/graphql', async (route) => {
    if (route.request().postData()?.includes(`mutation ${mutation}(`)) {
      arrive();
      await released;
    }
    await route.fallback();
  });
  return { arrived, release };
}
