now: 2026-03-02T09:00
force:
  find_booking: {outcome: found, guests: 4, date: "2026-03-06", time: "19:00", deposit: "40.00"}
  cancel_booking: cancelled
turns:
  - customer: cancel my reservation for Friday
    asking: holder
  - customer: Ann Lee
    calls: []
    asking: reference
  - customer: JK-1A2B3C4D
    says: Cancel your booking for 4 on Friday, March 6 at 7:00 PM?
  - customer: yes, cancel it
    calls: [cancel_booking]
    state: null
