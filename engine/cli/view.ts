import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

import open from 'open';

import { openRun } from '../analysis/run.js';
import { serveRuns } from '../server/serve.js';
import { InputError, messageOf } from '../world/problems.js';

export async function view(paths: string[], options: { port: number; open: boolean }): Promise<void> {
  if (options.port > 65_535) throw new InputError('a port is at most 65535.');
  const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const files = (paths.length > 0 ? paths : ['runs'].filter(isFolder)).flatMap((path) =>
    isFolder(path) ? runsIn(path) : path,
  );
  if (files.length === 0)
    throw new InputError(`there are no runs in ${paths.join(', ') || 'runs/'}. Make one first: populace run opinion`);
  const { url } = await serveRuns(files, options);
  console.log(url);
  console.error('Press Ctrl-C to stop the viewer.');
  if (options.open)
    await open(url).catch(() => console.error('No browser could be opened. Open that address yourself.'));
}

/** The newest first. One file that cannot be read does not hide the others. */
function runsIn(folder: string): string[] {
  const files = readdirSync(folder)
    .filter((name) => name.endsWith('.sqlite'))
    .map((name) => join(folder, name));
  const readable = files.filter((file) => {
    try {
      openRun(file).close();
      return true;
    } catch (error) {
      console.error(`Left out: ${messageOf(error)}`);
      return false;
    }
  });
  return readable.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
}
