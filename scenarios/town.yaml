description: Two days in Larkhaven. One person plans a party and one stands for mayor. Who hears, and who comes?
clock: { start: 2027-02-12T05:00, step: 2m, run: 2d }
population: { from: cast-larkhaven }
network: { listed: {}, weight: 3 }
schedule: when-free
mechanics:
  town: { map: larkhaven, home: address, work: job, speed: 0.8 }
  needs: {}
  routine:
    start: { rises: up, sleeps: bed, starts: clocks_in, shift: hours ?? 0 }
