import { defineMind, number, z, type ChatReply } from 'populace';

/** Votes as a model says. Its prompt differs by agent and by tick, unless `alike` is set. */
export default defineMind({
  name: 'consulting',
  settings: z.strictObject({
    role: z.string().default('default'),
    alike: z.boolean().default(false),
    /** A text to embed first. */
    embed: z.string().optional(),
    /** Characters added to the prompt. */
    padding: z.int().default(0),
  }),
  fields: { first_dimension: number() },
  actions: {
    note: {
      description: 'Keep a number of the vector.',
      takes: { value: number() },
      resolve({ me }, { value }) {
        me.first_dimension = value;
      },
    },
  },
  asks: ({ role, embed }) => [{ type: 'chat', role }, ...(embed ? [{ type: 'embedding', role } as const] : [])],
  decide({ me, situations: [situation], settings: { role, alike, embed, padding }, ask, act }) {
    if (embed) act.note({ value: (ask({ type: 'embedding', role, text: embed }) as number[])[0] });
    const reply = ask({
      type: 'chat',
      role,
      messages: [
        { role: 'system', content: 'You vote in a poll.' },
        {
          role: 'user',
          content: `${alike ? '' : `Voter ${me.id}. `}${situation.describe()}${' and'.repeat(padding / 4)}`,
        },
      ],
      schema: {
        type: 'object',
        properties: { yes: { type: 'boolean' } },
        required: ['yes'],
        additionalProperties: false,
      },
      sampling: { temperature: 0.7, maxOutputTokens: 20 },
    }) as ChatReply;
    if (reply.type === 'text') situation.act('vote', { inFavour: reply.text.includes('true') });
  },
});
