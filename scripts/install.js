// Installs the packages if they are missing or out of date, so that a fresh clone needs only Node.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createHash } from 'node:crypto';

// Which SQLite driver is installed, and how it is compiled, depends on the version of Node.
const wanted = `${process.versions.modules} ${createHash('sha256').update(readFileSync('package-lock.json')).digest('hex')}`;
const stamp = 'node_modules/.populace-installed';

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
  console.error('Installing packages. On Node 20 this may compile SQLite, which takes a minute or two.');
  execSync('npm ci --include=dev', { stdio: ['ignore', process.stderr, 'inherit'] });
  writeFileSync(stamp, wanted);
}
