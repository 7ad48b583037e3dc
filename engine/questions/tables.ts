import { ANSWER_COLUMNS, objectTable } from '../analysis/answer-table.js';
import type { TidyTable } from '../analysis/tidy.js';
import { ACCURACY_COLUMNS } from './accuracy.js';
import type { LabelResult } from './label.js';
import { FIGURE_COLUMNS } from './summary.js';
import type { SurveyResult, WaveFigure } from './survey.js';

const groupNames = (rows: readonly { groups: object }[]): string[] => Object.keys(rows[0]?.groups ?? {});

export const surveyTables = ({ tick, answers, summary, accuracy }: SurveyResult): Record<string, TidyTable> => ({
  answers: objectTable(
    { tick: 'integer', ...ANSWER_COLUMNS },
    () => answers.map((answer) => ({ tick, ...answer })),
    groupNames(answers),
  ),
  summary: objectTable(FIGURE_COLUMNS, () => summary),
  accuracy: objectTable(ACCURACY_COLUMNS, () => accuracy),
});

export const waveSummary = (figures: readonly WaveFigure[]): TidyTable =>
  objectTable({ survey: 'text', wave: 'text', tick: 'integer', ...FIGURE_COLUMNS, answered_by: 'text' }, () => figures);

export const labelTables = ({ labels, summary }: LabelResult): Record<string, TidyTable> => ({
  labels: objectTable(
    {
      ...{ event: 'integer', tick: 'integer', id: 'integer', action: 'text', text: 'text', item: 'text' },
      ...{ answer: 'text', value: 'number', missing: 'text', labelled_by: 'text' },
    },
    () => labels,
    groupNames(labels),
  ),
  summary: objectTable({ tick: 'integer', ...FIGURE_COLUMNS, labelled_by: 'text' }, () => summary),
});
