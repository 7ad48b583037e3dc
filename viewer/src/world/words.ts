const ruler = document.createElement('canvas').getContext('2d')!;

/** In CSS pixels. `font` is a weight and a size, such as `600 11px`. */
export function textWidth(text: string, font: string): number {
  ruler.font = `${font} Inter, system-ui, sans-serif`;
  return ruler.measureText(text).width;
}
