now: 2026-03-02T09:00
real_writes: true
turns:
  - customer: I'd like a table for four on Friday
    slots: {party_size: 4, date: 2026-03-06}
    asking: time
  - customer: can I bring my dog?
    sources: [visiting.md]
    asking: time
  - customer: half past seven, under Ann Lee
    calls: [{hold_seats: {party_size: 4, time: "19:30"}}]
    state: reservation.PAYMENT_PENDING
  - customer: 4242 4242 4242 4242, 12/34, 123
    calls: [charge_deposit]
    says: You're booked.
    status: waiting
  - event: used
    says: Thank you for dining with us.
    state: null
