# Six people in a harbour town whose ferry may be cut. Each knows something that the others do not.
fragments:
  islander:
    traits: { home: island, trust: 0.6 }
    memories: [The ferry did not sail for nine days last winter.]
  crew:
    fragments: [islander]
    traits: { depends_on_ferry: true }
    goals: [Keep the ferry running.]

cast:
  - name: Ilse Varga
    fragments: [crew]
    traits: { age: 58, role: captain }
    biography: Has sailed the crossing for thirty years, and says little about anything else.
    secrets: [The hull will not pass its next inspection.]
    relationships:
      Teo Varga: My son. I wish he had a trade that will last.
      Noor Haddad: We were at school together. She still listens to me.
  - name: Teo Varga
    fragments: [crew]
    traits: { age: 24, role: deckhand, trust: 0.8 }
    biography: Quick to make friends, and quick to repeat what they tell him.
    secrets: [I have applied for a job on the mainland.]
    relationships:
      Ilse Varga: My mother, and my captain.
      Bea Lindqvist: She buys me coffee and asks a lot of questions.
  - name: Noor Haddad
    fragments: [islander]
    traits: { age: 57, role: mayor, depends_on_ferry: false }
    biography: A retired pharmacist who won the last election by eleven votes.
    goals: [Balance the budget., Be elected again.]
    secrets: [The county ends its subsidy in June.]
    relationships:
      Anselm Okoro: He has money, and I do not yet know what he wants for it.
  - name: Anselm Okoro
    traits: { home: mainland, trust: 0.3, age: 46, role: developer, depends_on_ferry: false }
    biography: Builds holiday homes, and is patient.
    goals: [Win the contract for a bridge.]
    secrets: [I already own the field where the bridge would land.]
  - name: Bea Lindqvist
    fragments: [islander]
    traits: { age: 33, role: reporter, trust: 0.2, depends_on_ferry: false }
    biography: Writes, edits and delivers the island's only newspaper.
    goals: [Find out why the council met in private.]
    relationships:
      Noor Haddad: She has stopped returning my calls.
      Padraig Shaw: He hears everything first.
  - name: Padraig Shaw
    fragments: [islander]
    traits: { age: 67, role: grocer, depends_on_ferry: true }
    biography: His shop is where the island gets its bread and its news.
    goals: [Sell the shop while it is still worth something.]
    relationships:
      Ilse Varga: She brings my stock, in any weather.
