/** Whether a key belongs to the browser or to the focused control, and so is no shortcut. */
export function wantsKey({ target, key, altKey, ctrlKey, metaKey, defaultPrevented }: KeyboardEvent): boolean {
  const focusIsOn = (selector: string) => target instanceof Element && target.matches(selector);
  if (altKey || ctrlKey || metaKey || defaultPrevented) return true;
  return focusIsOn('select, textarea, input:not([type=range])') || (key === ' ' && focusIsOn('button, summary'));
}
