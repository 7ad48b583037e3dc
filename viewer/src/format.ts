import { format } from 'd3';
import type { Cell, Names, Spend } from '../../engine/server/protocol.js';

export const formatCount = format(',');

export function formatValue(value: number | null): string {
  if (value === null || Number.isNaN(value)) return '–';
  const size = Math.abs(value);
  if (size >= 1e12 || (size > 0 && size < 1e-4)) return format('.3~e')(value);
  return format(size >= 1000 ? ',.0f' : '.4~r')(value);
}

/** Short enough for an axis. SI prefixes are kept to k and M: "m" and "G" mislead outside physics. */
export function formatAxis(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e9 || (size > 0 && size < 1e-4)) return format('.3~e')(value);
  return format(size >= 1e4 ? '.6~s' : ',.6~r')(value);
}

export const countOf = (count: number, noun: string) => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** A whole number keeps every digit, since it may be a year or a code. */
export function formatCell(cell: Cell): string {
  if (typeof cell === 'boolean') return cell ? 'yes' : 'no';
  return typeof cell === 'string' || Number.isSafeInteger(cell) ? `${cell}` : formatValue(cell);
}

export const calledBy = (names: Names, id: number) => names[id] || `Agent ${id}`;

export const formatCost = (dollars: number) => format(dollars > 0 && dollars < 0.1 ? '$.2r' : '$,.2f')(dollars);

export const formatSpend = ({ calls, inputTokens, outputTokens, cost }: Spend) =>
  `${countOf(calls, 'request')}, ${countOf(inputTokens + outputTokens, 'token')}${cost > 0 ? `, ${formatCost(cost)}` : ''}`;

/** A share that is not all, or not none, is never rounded to look so. */
export function formatShare(share: number | null): string {
  if (share === null) return '–';
  const rest = Math.min(share, 1 - share);
  return format(`.${rest > 0 ? Math.max(0, Math.ceil(-Math.log10(rest)) - 1) : 0}~%`)(share);
}

/** 95 seconds are "1:35". */
export const minutesOf = (seconds: number) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
