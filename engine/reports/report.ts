import { statSync, writeFileSync } from 'node:fs';

import { writeOutput } from '../analysis/output.js';
import type { RunRecord } from '../analysis/record.js';
import { openAudit } from '../experiments/audit/audit.js';
import { openCalibration } from '../experiments/calibration/calibrate.js';
import { kindIn } from '../experiments/campaign.js';
import type { Asked } from '../questions/asking.js';
import { InputError } from '../world/problems.js';
import { accountSection } from './account/section.js';
import type { AccountOptions } from './account/writing.js';
import { auditFindings } from './pages/audit-findings.js';
import { calibrationFindings } from './pages/calibration-findings.js';
import { campaignSubject } from './pages/campaign-report.js';
import { runSubject } from './pages/run-report.js';
import { pageOf, type Subject } from './pages/subject.js';
import { sweepSubject } from './pages/sweep-report.js';
import { withResults, type Results } from './results.js';

export interface ReportOptions {
  /** A file that ends in .html. Without it, nothing is written. */
  out?: string;
}

function subjectIn(folder: string): Promise<Subject> {
  if (kindIn(folder) === 'audit') return campaignSubject(openAudit(folder), auditFindings);
  if (kindIn(folder) === 'calibration') return campaignSubject(openCalibration(folder), calibrationFindings);
  throw new InputError(`${folder} is a folder, and holds no audit or calibration. Name a run's or a sweep's file.`);
}

function checkOut(out?: string): void {
  if (out !== undefined && !/\.html?$/i.test(out))
    throw new InputError('a report is a web page, so end its name in .html. For PDF, print it from a browser.');
}

const isFolder = (results: Results): results is string =>
  typeof results === 'string' && !!statSync(results, { throwIfNoEntry: false })?.isDirectory();

async function published(subject: Subject, out?: string): Promise<string> {
  const page = pageOf(subject);
  if (out !== undefined) await writeOutput(out, subject.inputs, (file) => writeFileSync(file, page));
  return page;
}

/** Makes one self-contained page of results and methods, and returns its HTML. It also takes the folder of a calibration or an audit. */
export async function report(results: Results, { out }: ReportOptions = {}): Promise<string> {
  checkOut(out);
  return published(
    await (isFolder(results) ? subjectIn(results) : withResults(results, runSubject, sweepSubject)),
    out,
  );
}

/** A run's report that opens with a model-written account. Where the asking was stopped, there is no page. */
export async function reportWithAccount(
  run: Results,
  options: ReportOptions & AccountOptions = {},
): Promise<Asked & { html: string | null }> {
  checkOut(options.out);
  const refuse = (): never => {
    throw new InputError('an account quotes the events of one run. Name a run file, or leave out --account.');
  };
  const ofRun = async (record: RunRecord) => ({
    subject: await runSubject(record),
    ...(await accountSection(record, options)),
  });
  const { subject, section, asked } = isFolder(run) ? refuse() : await withResults(run, ofRun, refuse);
  const html = section ? await published({ ...subject, sections: [section, ...subject.sections] }, options.out) : null;
  return { ...asked, html };
}
