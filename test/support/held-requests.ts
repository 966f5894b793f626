import type { Page } from 'playwright-core';

/** Keeps the page's mutations of this name from the server until they are released, as a slow network would. */
export const hold = (page: Page, mutation: string) => holdMatching(page, `mutation ${mutation}(`);

/** The same for any request that has this text. */
export async function holdMatching(
  page: Page,
  text: string,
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
    if (route.request().postData()?.includes(text)) {
      arrive();
      await released;
    }
    await route.fallback();
  });
  return { arrived, release };
}
