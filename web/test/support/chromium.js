import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { skipUnless } from './processes.js';

const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
    .find(existsSync);

export const noChromium = skipUnless(executablePath, 'Chromium is not on PATH; install it, or name it in CHROMIUM');

const STAY_ON_THIS_MACHINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

export const launch = () => chromium.launch({ executablePath, args: ['--disable-gpu', ...STAY_ON_THIS_MACHINE] });

/** A page that collects in `problems` what must never happen: an exception, a CSP violation, a foreign request. */
export async function newPage(browser, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1000, height: 640 }, ...options });
  const problems = [];
  page.setDefaultTimeout(60_000);
  page.on('pageerror', (error) => problems.push(error.stack));
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && problems.push(message.text()));
  page.on(
    'request',
    (request) => /^(https?:\/\/127\.0\.0\.1:|file:|data:)/.test(request.url()) || problems.push(request.url()),
  );
  return Object.assign(page, { problems });
}
