import { expect, test } from 'vitest';

import { sparkline } from './printing.js';

test('a sparkline leaves a gap for a missing value', () => expect(sparkline([0, null, 7], 9)).toBe('▁ █'));

test('a sparkline shows rounding noise as flat', () => expect(sparkline([0.3, 0.1 + 0.2], 9)).toBe('▁▁'));
