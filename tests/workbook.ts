import { strToU8, zipSync } from 'fflate';

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const PACKAGE = 'http://schemas.openxmlformats.org/package/2006';
/** Excel's built-in number formats. */
const FORMATS = { general: 0, percent: 10, date: 14, time: 21, moment: 22 };

function cell(value, address) {
  if (value === null) return '';
  if (value === '#DIV/0!') return `<c r="${address}" t="e"><v>${value}</v></c>`;
  if (typeof value === 'string') return `<c r="${address}" t="inlineStr"><is><t>${value}</t></is></c>`;
  if (typeof value === 'boolean') return `<c r="${address}" t="b"><v>${Number(value)}</v></c>`;
  const [format, number] = typeof value === 'number' ? ['general', value] : Object.entries(value)[0];
  return `<c r="${address}" s="${Object.keys(FORMATS).indexOf(format)}"><v>${number}</v></c>`;
}

/** An .xlsx file from each sheet's rows. A formatted number is written as { percent: 0.5 } or { date: 43831 }. */
export function workbook(sheets) {
  const names = Object.keys(sheets);
  const each = (items, write) => items.map((item, index) => write(item, index + 1)).join('');
  const row = (cells, number) =>
    `<row r="${number}">${each(cells, (value, at) => cell(value, String.fromCharCode(64 + at) + number))}</row>`;
  const relation = (id, type, target) => `<Relationship Id="${id}" Type="${RELATIONS}/${type}" Target="${target}"/>`;
  const parts = {
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets>${each(names, (name, at) => `<sheet name="${name}" sheetId="${at}" r:id="s${at}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships xmlns="${PACKAGE}/relationships">${each(names, (_, at) => relation(`s${at}`, 'worksheet', `worksheets/sheet${at}.xml`))}${relation('styles', 'styles', 'styles.xml')}</Relationships>`,
    'xl/styles.xml': `<styleSheet ${MAIN}><cellXfs>${each(Object.values(FORMATS), (id) => `<xf numFmtId="${id}"/>`)}</cellXfs></styleSheet>`,
  };
  names.forEach((name, index) => {
    parts[`xl/worksheets/sheet${index + 1}.xml`] =
      `<worksheet ${MAIN}><sheetData>${each(sheets[name], row)}</sheetData></worksheet>`;
  });
  return zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])));
}
