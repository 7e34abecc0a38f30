name: reservation
knowledge: ../../knowledge/reservation
disclosure: You are talking to the AI assistant of Juniper Kitchen. Ask for a person at any time.
test_data: "Pay with the test card 4242 4242 4242 4242, 12/34, 123. The card 4000 0000 0000 0002 is declined."

slots:
  party_size:
    type: integer
    min: 1
    max: 12
    label: number of guests
    description: how many people the table is for
    ask: How many people is the table for?
  date: {type: date, min: today, max: +365d, ask: "Which day would you like to come?"}
  time: {type: time, min: "12:00", max: "22:00", ask: "At what time?"}
  name:
    type: name
    personal: true
    ask: What name should I put the booking under?
    why: The host finds your table by that name when you arrive.
  card:
    type: card
    ask: Please give your card's number, expiry date and security code.
    why: The card pays the deposit, which comes off your bill. I do not store it.
  hold: {type: text}

flows:
  reservation:
    description: Book a table
    examples:
      - I'd like to book a table
      - table for two tomorrow at 7
      - can I make a reservation for Friday evening?
      - do you have a table for four tonight?
      - we want to come for dinner on Saturday
      - I need another booking
      - reserve lunch for 3 people
    states:
      IDLE:
        collect: [party_size, date, time, name]
        knowledge: [visiting.md, booking.md, menu.md]
        on: {request_received: CHECKING_AVAILABILITY}
      CHECKING_AVAILABILITY:
        call: hold_seats
        on: {seats_secured: CONFIRMED, too_few: FAILED_AVAILABILITY}
      CONFIRMED:
        say: >-
          I'm holding a table for {party_size} on {date} at {time}, under {name}.
          A deposit of ${hold_seats.deposit} secures it.
        set: {hold: "{hold_seats.hold}"}
        on: {payment_requested: PAYMENT_PENDING}
      FAILED_AVAILABILITY:
        say: "Sorry, I can't seat {party_size} at {time} on {date}. {hold_seats.advice}"
        clear: [time]
        next: IDLE
      PAYMENT_PENDING:
        collect: [card]
        call: charge_deposit
        knowledge: [deposits.md]
        on: {paid: BOOKED, failed: CANCELLED, cancel: CANCELLED, error: CANCELLED, unable: CANCELLED}
      BOOKED:
        say: "You're booked. Your reference is {hold}, and we look forward to seeing you."
        wait: forever
        on: {used: COMPLETED}
      CANCELLED:
        say: >-
          The deposit was not paid, so I've cancelled the booking and released the seats.
          We can look for another table, if you like.
        clear: [party_size, date, time]
        call: release_seats
        on: {ok: IDLE}
      COMPLETED: {say: Thank you for dining with us., end: completed}
    rules:
      - {before: PAYMENT_PENDING, require: [CHECKING_AVAILABILITY.seats_secured]}
      - {before: BOOKED, require: [CHECKING_AVAILABILITY.seats_secured, PAYMENT_PENDING.paid]}
      - {before: CHECKING_AVAILABILITY, require: [IDLE.request_received]}
