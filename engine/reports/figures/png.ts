import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { crc32 } from 'node:zlib';

import { initWasm, Resvg } from '@resvg/resvg-wasm';

const require = createRequire(import.meta.url);
let loaded: Promise<void> | undefined;

/** The signature and the IHDR chunk. */
const HEAD_BYTES = 33;

/** The chunk that tells a word processor or a journal how large the picture is on paper. */
function densityChunk(dpi: number): Buffer {
  const chunk = Buffer.alloc(21);
  chunk.writeUInt32BE(9);
  chunk.write('pHYs', 4);
  for (const at of [8, 12]) chunk.writeUInt32BE(Math.round(dpi / 0.0254), at);
  chunk[16] = 1;
  chunk.writeUInt32BE(crc32(chunk.subarray(4, 17)), 17);
  return chunk;
}

/** Takes SVG whose size is in pixels. Arimo has the widths of Arial, which the SVG asks for. */
export async function pngOf(svg: string, dpi: number): Promise<Buffer> {
  await (loaded ??= initWasm(readFileSync(require.resolve('@resvg/resvg-wasm/index_bg.wasm'))));
  const fontBuffers = [
    readFileSync(require.resolve('@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf')),
    readFileSync(require.resolve('@expo-google-fonts/arimo/700Bold/Arimo_700Bold.ttf')),
  ];
  const renderer = new Resvg(svg, { background: 'white', font: { fontBuffers, defaultFontFamily: 'Arimo' } });
  const image = renderer.render();
  const png = image.asPng();
  image.free();
  renderer.free();
  return Buffer.concat([png.subarray(0, HEAD_BYTES), densityChunk(dpi), png.subarray(HEAD_BYTES)]);
}

/** The first letter of a text that the packaged font is not known to have. */
export const unprintableIn = (text: string): string | undefined =>
  /[^\0-\u052f\u05d0-\u05ea\u1e00-\u1ffe\u2010-\u2022\u2026\u2030\u20a0-\u20b5\u2122\u2190-\u2195\u2212\u221e\u2248\u2260\u2264\u2265]/u.exec(
    text,
  )?.[0];
