now: 2026-03-02T09:00
force:
  find_booking: {outcome: found, guests: 4, date: "2026-03-06", time: "19:00", deposit: "40.00"}
  check_change: {outcome: free, guests: 4, date: "2026-03-07", time: "19:00"}
  change_booking: changed
turns:
  - customer: move my Friday booking to Saturday
    asking: holder
  - customer: Ann Lee, JK-1A2B3C4D
    calls: [find_booking, check_change]
    says: Shall I change it to a table for 4 on Saturday, March 7 at 7:00 PM?
  - customer: yes please
    calls: [{change_booking: {reference: JK-1A2B3C4D, new_date: "2026-03-07"}}]
    state: null
