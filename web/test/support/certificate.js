import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { skipUnless, temporaryFolder } from './processes.js';

const folder = temporaryFolder();
const request = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1';

/** The files of a self-signed certificate for 127.0.0.1. */
export const [cert, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];

export const noOpenssl = skipUnless(
  spawnSync('openssl', [...request.split(' '), '-out', cert, '-keyout', key]).status === 0,
  'openssl is missing',
);
