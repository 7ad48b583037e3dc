import type { Ledger } from './offer.js';
import { held, MONEY, MOST_HELD, TREASURY, type Context, type Holder } from './state.js';

/** What all accounts hold of an asset, less what the books say that there is. */
export function excessOf({ agents, tables }: Context, ledger: Ledger, asset: string): number {
  let sum = tables.funds.all.sum((fund) => held(fund, asset));
  for (let at = 0; at < agents.size; at++) sum += held(agents.at(at), asset);
  return sum - ledger.supply(asset);
}

/** Ends the run if a unit has appeared or vanished without being booked. */
export function audit(context: Context, ledger: Ledger): void {
  for (const asset of ledger.assets) {
    const excess = excessOf(context, ledger, asset);
    if (excess !== 0)
      throw new Error(
        `The ledger's ${asset} is not conserved: accounts hold ${Math.abs(excess)} ${excess > 0 ? 'more' : 'less'} than the books say.`,
      );
  }
}

/** Pays the period's wages, interest, basic income and dividend, and starts the next period. */
export function settle(context: Context, ledger: Ledger): void {
  const { agents, settings, settingsOf, globals } = context;
  let due = 0;
  let sharing = 0;
  for (let at = 0; at < agents.size; at++) {
    const agent = agents.at(at);
    const { wage, basic_income, interest, dividend } = settingsOf(agent);
    due += wage + basic_income + interestOn(agent, interest);
    sharing += +dividend;
  }
  const short = due - ledger.balance(TREASURY);
  if (short > 0 && settings.deficit && !ledger.issue(TREASURY, short, MONEY, 'deficit')) globals.printed += short;
  const met = Math.min(1, ledger.balance(TREASURY) / due);
  for (let at = 0; at < agents.size; at++) {
    const agent = agents.at(at);
    if (due > 0) {
      const { wage, basic_income, interest } = settingsOf(agent);
      if (interest > 0)
        ledger.transfer(TREASURY, agent, fitting(agent, met * interestOn(agent, interest)), MONEY, 'interest');
      if (basic_income > 0) ledger.transfer(TREASURY, agent, fitting(agent, met * basic_income), MONEY, 'basic income');
      if (wage > 0) ledger.pay(TREASURY, agent, fitting(agent, met * wage));
    }
    if (agent.earned !== agent.earning) agent.earned = agent.earning;
    if (agent.earning !== 0) agent.earning = 0;
  }
  const each = sharing === 0 ? 0 : ledger.balance(TREASURY) / sharing;
  if (each < 1) return;
  agents.forEach((agent) => {
    if (settingsOf(agent).dividend) ledger.transfer(TREASURY, agent, fitting(agent, each), MONEY, 'dividend');
  });
}

/** 0.29 × 100 is a hair under 29 in floating point. */
const interestOn = ({ money }: Holder, rate: number): number => Math.floor(rate * money + 1e-6);

const fitting = ({ money }: Holder, amount: number): number => Math.min(Math.floor(amount), MOST_HELD - money);
