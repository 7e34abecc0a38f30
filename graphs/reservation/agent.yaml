name: reservation
languages: [en, es]
knowledge: ../../knowledge/reservation
disclosure:
  en: You are talking to the AI assistant of Juniper Kitchen. Ask for a person at any time.
  es: Está hablando con el asistente de IA de Juniper Kitchen. Puede pedir hablar con una persona en cualquier momento.
test_data: "Pay with the test card 4242 4242 4242 4242, 12/34, 123. The card 4000 0000 0000 0002 is declined."

slots:
  party_size:
    type: integer
    min: 1
    max: 12
    label: {en: number of guests, es: número de comensales}
    description: how many people the table is for
    ask:
      en: How many people is the table for?
      es: ¿Para cuántas personas es la mesa?
  date:
    type: date
    min: today
    max: +365d
    ask: {en: "Which day would you like to come?", es: "¿Qué día desea venir?"}
  time:
    type: time
    min: "12:00"
    max: "22:00"
    ask: {en: "At what time?", es: "¿A qué hora?"}
  name:
    type: name
    personal: true
    ask:
      en: What name should I put the booking under?
      es: ¿A nombre de quién hago la reserva?
    why:
      en: The host finds your table by that name when you arrive.
      es: Con ese nombre localizaremos su mesa cuando llegue.
  card:
    type: card
    ask:
      en: Please give your card's number, expiry date and security code.
      es: Por favor, indique el número de su tarjeta, la fecha de vencimiento y el código de seguridad.
    why:
      en: The card pays the deposit, which comes off your bill. I do not store it.
      es: Con la tarjeta se paga el depósito, que se descuenta de la cuenta. No la guardo.
  hold: {type: text}

flows:
  reservation:
    description: {en: Book a table, es: Reservar una mesa}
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
        say:
          en: >-
            I'm holding a table for {party_size} on {date} at {time}, under {name}.
            A deposit of ${hold_seats.deposit} secures it.
          es: >-
            Le guardo una mesa para {party_size} el {date} a las {time}, a nombre de {name}.
            Para asegurarla se necesita un depósito de {hold_seats.deposit} USD.
        set: {hold: "{hold_seats.hold}"}
        on: {payment_requested: PAYMENT_PENDING}
      FAILED_AVAILABILITY:
        say:
          en: "Sorry, I can't seat {party_size} at {time} on {date}. {hold_seats.advice}"
          es: >-
            Lo siento, no tengo mesa para {party_size} el {date} a las {time}.
            Horario libre más cercano ese día: {hold_seats.nearest:time}.
            También puede indicarme otro día.
        clear: [time]
        next: IDLE
      PAYMENT_PENDING:
        collect: [card]
        call: charge_deposit
        knowledge: [deposits.md]
        on: {paid: BOOKED, failed: CANCELLED, cancel: CANCELLED, error: CANCELLED, unable: CANCELLED}
      BOOKED:
        say:
          en: "You're booked. Your reference is {hold}, and we look forward to seeing you."
          es: "Su reserva está confirmada, con la referencia {hold}. Será un placer recibirle."
        wait: forever
        on: {used: COMPLETED}
      CANCELLED:
        say:
          en: >-
            The deposit was not paid, so I've cancelled the booking and released the seats.
            We can look for another table, if you like.
          es: >-
            No se ha pagado el depósito, así que he cancelado la reserva y liberado la mesa.
            Si lo desea, podemos buscar otra.
        clear: [party_size, date, time]
        call: release_seats
        on: {ok: IDLE}
      COMPLETED:
        say: {en: Thank you for dining with us., es: Gracias por su visita.}
        end: completed
    rules:
      - {before: PAYMENT_PENDING, require: [CHECKING_AVAILABILITY.seats_secured]}
      - {before: BOOKED, require: [CHECKING_AVAILABILITY.seats_secured, PAYMENT_PENDING.paid]}
      - {before: CHECKING_AVAILABILITY, require: [IDLE.request_received]}
