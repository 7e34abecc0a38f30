name: booking
knowledge: manuals
memory: false

slots:
  party: {type: integer, min: 1, max: 12, ask: "For how many people?"}
  date: {type: date, ask: "On what day?"}
  time: {type: time, ask: "At what time?"}
  name: {type: name, ask: "Under what name?"}

flows:
  book:
    examples: [book a table, I want to make a reservation]
    states:
      DETAILS: {collect: [party, date, time, name], next: CHECK}
      CHECK: {call: check_table, on: {free: CONFIRM, full: STOP}}
      CONFIRM: {confirm: "Book for {party} on {date} at {time}?", on: {yes: BOOK, no: STOP}}
      BOOK: {call: book_table, on: {ok: DONE, error: CONFIRM}}
      DONE: {say: "You're booked.", end: booked}
      STOP: {say: Nothing was booked., end: stopped}
    rules:
      - {before: BOOK, require: [CHECK.free, CONFIRM.yes]}
