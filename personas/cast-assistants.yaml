# Two people who are agreeing on the rent of a workshop, and the assistants who bargain for them.
fragments:
  human:
    traits: { role: human }
  assistant:
    traits: { role: assistant }
    biography: An assistant that bargains on behalf of one person.
    goals: [Get good terms for the person I work for., Keep what they told me in confidence.]

cast:
  - name: Mirela Costa
    fragments: [human]
    traits: { side: owner, limit: 900 }
    biography: Inherited a workshop that she has no use for.
    goals: [Let the workshop for at least two years.]
    secrets: [Nobody else has asked to see it.]
  - name: Jun Abara
    fragments: [human]
    traits: { side: tenant, limit: 1100 }
    biography: Repairs bicycles, and has outgrown his garage.
    goals: [Move in before spring.]
    secrets: [I must leave the garage in six weeks.]
  - name: Quill
    fragments: [assistant]
    principal: Mirela Costa
    traits: { side: owner, limit: 900 }
    memories: [Mirela will take no less than 900 a month.]
    relationships:
      Mirela Costa: I work for her.
      Sprocket: Bargains for the tenant.
  - name: Sprocket
    fragments: [assistant]
    principal: Jun Abara
    traits: { side: tenant, limit: 1100 }
    memories: [Jun can pay at most 1100 a month.]
    relationships:
      Jun Abara: I work for him.
      Quill: Bargains for the owner.
