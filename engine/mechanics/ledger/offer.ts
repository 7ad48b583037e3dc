import { InputError, reject, suggest, type Agent, type Rejection, type Usage } from '../../authoring/index.js';
import { add, held, MONEY, MOST_HELD, TREASURY, type Account, type Context, type Purse } from './state.js';

/** One leg of an `exchange`. Without `from` it is issued, and without `to` it is retired. */
export interface Move {
  readonly from?: Account;
  readonly to?: Account;
  readonly amount: number;
  /** `money` by default. */
  readonly asset?: string;
}

/** Nothing, or why it was refused, in words for the agent. What is refused changes nothing. */
type Outcome = Rejection | undefined;

const noGood = (asset: string, goods: readonly string[]): string =>
  `"${asset}", which is not a good. ${goods.length > 0 ? `${suggest(asset, goods)} ` : ''}Goods are listed under the ledger's \`goods\`.`;

/** For the `check` of a mechanic with `uses: { ledger }`: refuses the setting at this path unless the ledger has the asset. */
export function checkGood(
  { used, refuse }: Pick<Usage, 'used' | 'refuse'>,
  asset: string | undefined,
  ...path: string[]
): void {
  const { goods } = used('ledger')!.settings as Context['settings'];
  if (asset !== undefined && asset !== MONEY && !goods.includes(asset))
    refuse(`this names ${noGood(asset, goods)}`, ...path);
}

const isSame = (one: Account | undefined, other: Account | undefined): boolean =>
  typeof one === 'object' && typeof other === 'object' ? one.is(other) : one === other;

/**
 * What other mechanics get from `uses: { ledger }`. It is their only way to money and goods, so none of them can
 * overdraw an account or lose a unit. Each `why` is a word for the record, such as "rent".
 */
export class Ledger {
  readonly goods: readonly string[];
  /** Money, then the goods. */
  readonly assets: readonly string[];
  /** The ids of the funds, which are never removed. */
  private readonly funds = new Map<string, number>();

  /** @internal */
  constructor(private readonly context: Context) {
    this.goods = context.settings.goods;
    this.assets = [MONEY, ...this.goods];
  }

  /** What money is called, for prompts. */
  get currency(): string {
    return this.context.settings.currency;
  }

  /** All the tax that has been collected. */
  get revenue(): number {
    return this.context.globals.revenue;
  }

  /** Refuses the scenario unless the ledger has these assets. In `check`, `checkGood` can name the line too. */
  require(assets: Iterable<string>, user: string): void {
    for (const asset of assets)
      if (!this.assets.includes(asset)) throw new InputError(`${user} names ${noGood(asset, this.goods)}`);
  }

  balance(account: Account, asset = MONEY): number {
    if (asset !== MONEY && !this.goods.includes(asset)) this.require([asset], 'A mechanic');
    const purse = typeof account === 'string' ? this.findFund(account) : this.holder(account);
    return purse ? held(purse, asset) : 0;
  }

  /** How much of an asset there is in the world. */
  supply(asset = MONEY): number {
    const book = this.context.tables.assets.get(this.assets.indexOf(asset));
    return book ? book.issued - book.retired : 0;
  }

  /** The agent's income before tax in the last full period. */
  earnedBy(agent: Agent): number {
    return this.holder(agent).earned;
  }

  /** The tax that this agent owes on a whole period's income, to the nearest unit. */
  taxOn(agent: Agent, income: number): number {
    const { tax, brackets, taxed } = this.context.settingsOf(agent);
    if (!taxed) return 0;
    let due = 0;
    let edge = 0;
    let rate = tax;
    for (let at = 0; at < brackets.length && income > brackets[at].above; at++) {
      due += rate * (brackets[at].above - edge);
      ({ above: edge, rate } = brackets[at]);
    }
    return Math.round(due + rate * (income - edge));
  }

  /** Why `transfer` would refuse, without trying it. It only reads. */
  refusal(from: Account | undefined, to: Account | undefined, amount: number, asset = MONEY): Outcome {
    return this.malformed(from, to, amount, asset) ?? this.unmet(from, to, amount, asset, amount, amount, amount);
  }

  transfer(from: Account, to: Account, amount: number, asset = MONEY, why = 'transfer'): Outcome {
    return this.refusal(from, to, amount, asset) ?? this.move(from, to, amount, asset, why);
  }

  /** Brings something into the world, as a harvest or a prize does. It is booked, so that the sums still agree. */
  issue(to: Account, amount: number, asset = MONEY, why = 'issue'): Outcome {
    return this.refusal(undefined, to, amount, asset) ?? this.move(undefined, to, amount, asset, why);
  }

  /** Takes something out of the world, as eating does. */
  retire(from: Account, amount: number, asset = MONEY, why = 'use'): Outcome {
    return this.refusal(from, undefined, amount, asset) ?? this.move(from, undefined, amount, asset, why);
  }

  /** Pays income, from which tax is withheld for the treasury at the present rates. Without `from` it is new money. */
  pay(from: Account | undefined, to: Agent, amount: number, why = 'wage'): Outcome {
    const refused = this.refusal(from, to, amount);
    if (refused) return refused;
    this.move(from, to, amount, MONEY, why);
    const holder = this.holder(to);
    const before = holder.earning;
    const tax = Math.min(amount, this.taxOn(to, before + amount) - this.taxOn(to, before));
    holder.earning = before + amount;
    holder.taxes += tax;
    this.context.globals.revenue += tax;
    return this.move(to, TREASURY, tax, MONEY, 'tax');
  }

  /** Makes all the moves or none. Each account must hold beforehand all that it gives. */
  exchange(moves: readonly Move[], why = 'trade'): Outcome {
    for (const { from, to, amount, asset = MONEY } of moves) {
      const refused = this.malformed(from, to, amount, asset);
      if (refused) return refused;
    }
    for (const { from, to, amount, asset = MONEY } of moves) {
      let [given, got, issued] = [0, 0, 0];
      for (const other of moves) {
        if ((other.asset ?? MONEY) !== asset) continue;
        if (isSame(other.from, from)) given += other.amount;
        if (isSame(other.to, to)) got += other.amount;
        if (other.from === undefined) issued += other.amount;
      }
      const refused = this.unmet(from, to, amount, asset, given, got, issued);
      if (refused) return refused;
    }
    for (const { from, to, amount, asset = MONEY } of moves) this.move(from, to, amount, asset, why);
    return undefined;
  }

  /** Sells `units` of a good for `cost` in all, or does nothing. */
  trade(buyer: Account, seller: Account, good: string, units: number, cost: number): Outcome {
    const refused = this.refusal(seller, buyer, units, good) ?? this.refusal(buyer, seller, cost);
    if (refused) return refused;
    this.move(seller, buyer, units, good, 'trade');
    return this.move(buyer, seller, cost, MONEY, 'trade');
  }

  /** @internal Books what has appeared or vanished by the scenario's own doing. */
  book(asset: string, change: number): void {
    const { assets } = this.context.tables;
    if (assets.size === 0) for (const name of this.assets) assets.add({ name });
    const book = assets.at(this.assets.indexOf(asset));
    if (book.issued + change > Number.MAX_SAFE_INTEGER)
      throw new InputError(`There would be more ${asset} in the world than the ledger can count exactly.`);
    if (change > 0) book.issued += change;
    else book.retired -= change;
  }

  /** @internal */
  fund(name: string): Purse {
    const { funds } = this.context.tables;
    if (funds.size === 0) funds.add({ name: TREASURY });
    return this.findFund(name) ?? funds.add({ name });
  }

  private findFund(name: string): Purse | undefined {
    const { funds } = this.context.tables;
    const known = this.funds.get(name);
    if (known !== undefined) return funds.at(known);
    for (let id = this.funds.size; id < funds.size; id++) this.funds.set(funds.at(id).name, id);
    return this.funds.has(name) ? this.findFund(name) : undefined;
  }

  private holder(agent: Agent) {
    const holder = this.context.own(agent);
    return holder.opened ? holder : unopened(agent);
  }

  private malformed(from: Account | undefined, to: Account | undefined, amount: number, asset: string): Outcome {
    if (asset !== MONEY && !this.goods.includes(asset)) return reject(`there is no good "${asset}"`);
    if (!Number.isSafeInteger(amount) || amount < 0)
      return reject(`an amount is a whole number from 0 to ${Number.MAX_SAFE_INTEGER}, not ${amount}`);
    if ((typeof from === 'object' && !from.alive) || (typeof to === 'object' && !to.alive))
      return reject('the other party is no longer there');
    return undefined;
  }

  /** The last three count all that the same exchange takes from the payer, gives the receiver, and issues. */
  private unmet(
    from: Account | undefined,
    to: Account | undefined,
    amount: number,
    asset: string,
    given: number,
    got: number,
    issued: number,
  ): Outcome {
    const noun = asset === MONEY ? this.currency : asset;
    // The reason does not tell the balance, which may be someone else's.
    if (from !== undefined && this.balance(from, asset) < given)
      return reject(`there is not enough to give ${given} ${noun}`);
    if (typeof to === 'object' && this.balance(to, asset) + got > MOST_HELD && !isSame(from, to))
      return reject(`${amount} more ${noun} would be over the most that anyone can hold, ${MOST_HELD}`);
    if (from !== undefined) return undefined;
    const before = this.context.tables.assets.get(this.assets.indexOf(asset))?.issued ?? 0;
    return before + issued > Number.MAX_SAFE_INTEGER
      ? reject(`the world cannot hold ${amount} more ${noun}`)
      : undefined;
  }

  private move(
    from: Account | undefined,
    to: Account | undefined,
    amount: number,
    asset: string,
    why: string,
  ): undefined {
    if (amount === 0) return;
    const { own, settings, note } = this.context;
    if (from === undefined) this.book(asset, amount);
    else add(typeof from === 'string' ? this.fund(from) : own(from), asset, -amount);
    if (to === undefined) this.book(asset, -amount);
    else add(typeof to === 'string' ? this.fund(to) : own(to), asset, amount);
    if (!settings.itemised) return;
    const [agent, from_fund] = typeof from === 'string' ? [undefined, from] : [from, undefined];
    const [id, to_fund] = typeof to === 'string' ? [undefined, to] : [to?.id, undefined];
    note('moved', { agent, detail: { from_fund, to: id, to_fund, asset, amount, why } });
  }
}

function unopened({ id, kind }: Agent): never {
  throw new InputError(
    `Agent ${id}, of the kind "${kind}", has no account. Add that kind to the ledger's \`kind\`. (In your own code, an account opens after \`start\`.)`,
  );
}
