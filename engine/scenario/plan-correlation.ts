import { recipeNamed } from './plan-persona.js';
import type { GroupPlan, Planning, Recipe } from './plan.js';
import type { Path } from './source.js';

const ROUNDING = 1e-9;

/** Gives each correlated field its loadings on some independent normal factors. */
export function planCorrelation(
  planning: Planning,
  pairs: readonly (readonly [string, string, number])[],
  plan: GroupPlan,
  path: Path,
): void {
  const { report } = planning;
  const before = report.problems.length;
  const given = pairs.map(([first, second, correlation], index) => {
    const ends = [first, second].map((name, end) => {
      const recipe = recipeNamed(planning, plan, name, [...path, index, end]);
      const fault = recipe && faultOf(recipe);
      return fault ? report.add([...path, index, end], `"${name}" cannot be correlated: ${fault}`) : recipe;
    });
    return { ends, correlation };
  });
  const between = (a?: Recipe, b?: Recipe) => given.find(({ ends }) => ends.includes(a) && ends.includes(b));
  if (given.some(({ ends }) => ends.includes(undefined))) return;
  given.forEach((pair, index) => {
    const [a, b] = pair.ends;
    if (a === b) report.add([...path, index], 'name two different fields.');
    else if (between(a, b) !== pair) report.add([...path, index], 'this pair is listed twice. Keep one of the two.');
  });
  if (report.problems.length > before) return;

  const recipes = plan.recipes.filter((recipe) => between(recipe, recipe));
  const loadings = cholesky(recipes.map((a) => recipes.map((b) => (a === b ? 1 : (between(a, b)?.correlation ?? 0)))));
  loadings.forEach((row, index) => (recipes[index].loadings = row));
  if (loadings.length === recipes.length) return;
  const names = recipes.slice(0, loadings.length + 1).map(({ field }) => field.name);
  const advice = 'Weaken them, or list the other pairs too: a pair that is not listed counts as 0.';
  report.add(path, `no population can have these correlations among ${names.join(', ')}. ${advice}`, 'key');
}

function faultOf(recipe: Recipe): string | undefined {
  if (recipe.shared) return 'a household shares it. Let the other field depend on it instead.';
  if (recipe.reads?.length) return 'it depends on other fields. Correlate those, or a random part of it.';
  const drawn = recipe.type === 'value' ? recipe.value.personal : ['choice', 'quota'].includes(recipe.type);
  return drawn ? undefined : 'it is not drawn from a distribution, a choice or a quota.';
}

/** The rows of the lower triangular root of a matrix, up to the first that shows it to have none. */
function cholesky(matrix: readonly number[][]): number[][] {
  const root: number[][] = [];
  for (const wanted of matrix) {
    const row: number[] = [];
    const rest = (column: number, other: number[]) =>
      row.reduce((left, each, at) => left - each * other[at], wanted[column]);
    for (const [column, above] of root.entries()) {
      const left = rest(column, above);
      if (above[column] === 0 && Math.abs(left) > ROUNDING) return root;
      row.push(above[column] === 0 ? 0 : left / above[column]);
    }
    const own = rest(root.length, row);
    if (own < -ROUNDING) return root;
    root.push([...row, own < ROUNDING ? 0 : Math.sqrt(own)]);
  }
  return root;
}
