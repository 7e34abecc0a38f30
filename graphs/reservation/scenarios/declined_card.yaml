now: 2026-03-02T09:00
real_writes: true
turns:
  - customer: book a table for 2 tomorrow at 8pm under Omar Haddad
    asking: card
  - customer: 4000 0000 0000 0002 12/34 123
    calls: [charge_deposit, release_seats]
    never_says: You're booked.
    state: reservation.IDLE
