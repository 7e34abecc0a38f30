now: 2026-03-02T09:00
force:
  hold_seats:
    - {outcome: too_few, times: ["19:30", "17:30"], advice: There is room at 7:30 PM and 5:30 PM.}
    - {outcome: seats_secured, hold: JK-1A2B3C4D, deposit: "20.00"}
turns:
  - customer: a table for two on Friday at 7, under Ann Lee
    asking: time
  - customer: the earlier one
    calls: [{hold_seats: {time: "17:30"}}]
    asking: card
