import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { gzipSync } from 'node:zlib';

import { writeOutput } from '../analysis/output.js';
import { withRecord } from '../analysis/run.js';
import { builtViewer } from './built.js';
import { packOf, tooLarge } from './pack.js';
import type { Pack } from './protocol.js';
import { encode } from './wire.js';

export interface PageOptions {
  /** A file or a stream. */
  out: string | Writable;
  /** Persona fields to include, beyond those that a metric is split by. */
  fields?: readonly string[];
}

/** About what an email may carry. */
const MOST_PAGE_BYTES = 25e6;

/** The page can reach nothing outside itself. */
const POLICY = `default-src 'none'; script-src data:; style-src 'unsafe-inline'; img-src data:; font-src data:; worker-src blob:; base-uri 'none'; form-action 'none'`;

/** The script and the run are in base64, so that no text in them can end their tags. */
function pageOf(pack: Pack): string {
  const built = (name: string) => readFileSync(join(builtViewer(), name));
  const script = `data:text/javascript;base64,${built('viewer.js').toString('base64')}`;
  const licences = built('LICENSES.md').toString().replaceAll('--', '––');
  return built('index.html')
    .toString()
    .replace('<title>', () => `<meta http-equiv="Content-Security-Policy" content="${POLICY}" /><title>`)
    .replace(/<script [^>]*>/, () => `<script type="module" src="${script}">`)
    .replace(/<link rel="stylesheet"[^>]*>/, () => `<style>${built('viewer.css').toString()}</style>`)
    .replace('</body>', () => {
      const run = gzipSync(encode(pack)).toString('base64');
      return `<script type="text/plain" id="pack">${run}</script><!--\n${licences}\n--></body>`;
    });
}

/** Writes one self-contained page that replays a small run with no server. */
export const exportPage = (file: string, { out, fields = [] }: PageOptions): Promise<void> =>
  withRecord(file, async (record) => {
    const page = pageOf(await packOf(record, basename(file, '.sqlite'), fields));
    if (page.length > MOST_PAGE_BYTES)
      throw tooLarge(`it would take ${Math.ceil(page.length / 1e6)} MB, of at most 25`);
    if (typeof out !== 'string') return pipeline([page], out, { end: false });
    return writeOutput(out, record.reader.files, (to) => writeFileSync(to, page));
  });
