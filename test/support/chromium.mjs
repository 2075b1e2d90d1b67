import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

export const ADVICE =
  'Chromium was not found: install it ("apt install chromium-headless-shell"), or set CHROMIUM to its path.';

// The headless shell comes first, since it opens a page in much less time than the whole browser.
const onPath = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
  (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)),
);

const executablePath = process.env.CHROMIUM || onPath.find(existsSync);

export const hasChromium = executablePath !== undefined;

/** A name for loopback that the browser does not trust as it does localhost. */
export const PLAIN_HOST = 'ledger.test';

export function launchChromium() {
  if (!hasChromium) throw new Error(ADVICE);
  return chromium.launch({
    executablePath,
    args: ['--disable-quic', '--no-proxy-server', `--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1`],
  });
}
