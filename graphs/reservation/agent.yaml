name: reservation
languages: [en, es]
knowledge: ../../knowledge/reservation
disclosure:
  en: You are talking to the AI assistant of Juniper Kitchen. Ask for a person at any time.
  es: Está hablando con el asistente de IA de Juniper Kitchen. Puede pedir hablar con una persona en cualquier momento.
test_data: "Pay with the test card 4242 4242 4242 4242, 12/34, 123. The card 4000 0000 0000 0002 is declined."

sentences:
  # "I've cancelled that" would be heard as about the booking.
  unhandled_cancel:
    en: All right, I've stopped, and won't go on with that request.
    es: De acuerdo, me he detenido y no seguiré con esa solicitud.
  # A booking that waits here may have been changed or cancelled since, by another flow.
  still_stands:
    en: I haven't changed anything. Say "change my booking" or "cancel my booking" if you want to.
    es: No he cambiado nada. Si lo desea, diga «cambiar mi reserva» o «cancelar mi reserva».
  waiting:
    en: Is there anything else I can do for you?
    es: ¿Puedo ayudarle en algo más?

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
    suggest: "{hold_seats.times}"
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
  reference:
    type: pattern
    pattern: 'JK-[0-9A-F]{8}'
    personal: true
    label: {en: booking reference, es: referencia}
    cues: [ref, confirmation, code]
    ask:
      en: What is your booking's reference? It starts with JK.
      es: ¿Cuál es la referencia de su reserva? Empieza por JK.
    why:
      en: The reference shows that the booking is yours. You got it when you paid the deposit.
      es: La referencia demuestra que la reserva es suya. La recibió al pagar el depósito.
  holder:
    type: name
    personal: true
    label: {en: name, es: nombre}
    ask: {en: "What name is it under?", es: "¿A nombre de quién está la reserva?"}
  # Tools have no clock of the agent's, so they are told the day.
  today: {type: date}
  detail:
    type: choice
    label: {en: thing to change, es: dato que cambiar}
    options:
      - {value: day, label: {en: the day, es: el día}, aliases: [date, fecha]}
      - {value: time, label: {en: the time, es: la hora}, aliases: [hour, earlier, later]}
      - {value: guests, label: {en: the number of guests, es: el número de comensales}, aliases: [party size, people, personas]}
    ask: {en: "What would you like to change?", es: "¿Qué desea cambiar?"}
  new_date:
    type: date
    min: today
    max: +365d
    label: {en: day, es: día}
    cues: [to]
    ask: {en: "Which day would you like instead?", es: "¿Qué otro día desea?"}
  new_time:
    type: time
    min: "12:00"
    max: "22:00"
    suggest: "{check_change.times}"
    label: {en: time, es: hora}
    ask: {en: "What time would you like instead?", es: "¿Qué otra hora desea?"}
  new_party_size:
    type: integer
    min: 1
    max: 12
    label: {en: number of guests, es: número de comensales}
    description: how many people the table is for
    ask: {en: "How many people will there be in all?", es: "¿Cuántas personas serán en total?"}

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
      - I'd like to make a reservation
      - I want to make a new booking
      - I need a reservation, please
      - can I reserve?
      - make a new reservation under the name Jones
      - can we come in at 7 tonight?
      - can I get a booking for Saturday?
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

  # A name is no secret, so the reference is what shows that a booking is the customer's.
  identify:
    description: {en: Find your booking, es: Localizar su reserva}
    knowledge: [booking.md, deposits.md]
    states:
      ASK: {collect: [holder, reference], on: {next: LOOK_UP, unable: PERSON}}
      LOOK_UP:
        set: {today: today}
        call: find_booking
        on: {found: FOUND, no_match: RETRY, cancelled: ALREADY_CANCELLED, past: PAST}
      RETRY:
        limit: {times: 2, then: PERSON}
        say:
          en: I have no booking with that reference under that name.
          es: No tengo ninguna reserva con esa referencia a ese nombre.
        clear: [reference, holder]
        next: ASK
      FOUND: {end: found}
      ALREADY_CANCELLED:
        say: {en: That booking has already been cancelled., es: Esa reserva ya está cancelada.}
        end: closed
      PAST:
        say:
          en: That booking was for {find_booking.date:date}, which has passed.
          es: Esa reserva era para el {find_booking.date:date}, que ya ha pasado.
        end: closed
      PERSON:
        say:
          en: I can't open a booking without its reference and name, so I'm passing you to a person.
          es: No puedo abrir una reserva sin su referencia y su nombre, así que le paso con una persona.
        handoff: The customer asks about a booking, and has not shown that it is theirs.

  look_up:
    description: {en: Check a booking, es: Consultar una reserva}
    examples:
      - can you find my booking?
      - I want to check my reservation
      - what time is my reservation?
      - when is my booking?
      - look up my existing reservation
      - is my table still booked?
      - did my booking go through?
      - I have forgotten what day we booked
      - remind me of the details of my booking
    states:
      IDENTIFY: {run: identify, on: {found: TELL, closed: CLOSED}}
      TELL:
        say:
          en: >-
            Your table is for {find_booking.guests} on {find_booking.date:date} at {find_booking.time:time}.
            You have paid a deposit of ${find_booking.deposit}.
          es: >-
            Su mesa es para {find_booking.guests} el {find_booking.date:date} a las {find_booking.time:time}.
            Ha pagado un depósito de {find_booking.deposit} USD.
        end: told
      CLOSED: {end: closed}
    rules:
      - {before: TELL, require: [identify.found], source: "booking.md#Finding your booking"}

  change:
    description: {en: Change a booking, es: Cambiar una reserva}
    examples:
      - I need to change my reservation
      - can I move my booking to Saturday?
      - change my reservation to 8pm
      - I'd like to reschedule my booking
      - can we push our reservation back to a later time?
      - add more people to my existing booking
      - change the number of guests on my reservation
      - I have a booking and need to move it to another day
      - modify my booking
      - I have a reservation, could we come half an hour later or earlier?
      - our party is down to 2 people now
      - can I move it to Saturday instead?
      - I booked a table but more friends are joining us
      - we have a reservation and there will be fewer of us
    knowledge: [booking.md, deposits.md]
    states:
      IDENTIFY: {run: identify, on: {found: WISH, closed: CLOSED}}
      WISH:
        say:
          en: I have your table for {find_booking.guests} on {find_booking.date:date} at {find_booking.time:time}.
          es: Tengo su mesa para {find_booking.guests} el {find_booking.date:date} a las {find_booking.time:time}.
        next: WHAT
      WHAT:
        collect: {named: [detail], day: [new_date], time: [new_time], guests: [new_party_size]}
        on: {named: WHICH, day: CHECK, time: CHECK, guests: CHECK}
      WHICH: {branch: detail, on: {day: DAY, time: TIME, guests: GUESTS}}
      DAY: {collect: [new_date], next: CHECK}
      TIME: {collect: [new_time], next: CHECK}
      GUESTS: {collect: [new_party_size], next: CHECK}
      CHECK: {call: check_change, on: {free: CONFIRM, too_few: FULL, same: SAME}}
      SAME: {clear: [detail, new_date, new_time, new_party_size], next: WHAT}
      FULL:
        say:
          en: >-
            Sorry, I can't seat {check_change.guests} at {check_change.time:time} on {check_change.date:date},
            so your booking stands as it was. {check_change.advice}
          es: >-
            Lo siento, no tengo mesa para {check_change.guests} el {check_change.date:date} a las
            {check_change.time:time}, así que su reserva sigue igual.
            Horario libre más cercano ese día: {check_change.nearest:time}. También puede indicarme otro día.
        clear: [new_time]
        next: TIME
      CONFIRM:
        confirm:
          en: >-
            Shall I change it to a table for {check_change.guests} on {check_change.date:date}
            at {check_change.time:time}?
          es: >-
            ¿La cambio a una mesa para {check_change.guests} el {check_change.date:date}
            a las {check_change.time:time}?
        on: {yes: MOVE, no: KEPT}
      MOVE: {call: change_booking, on: {changed: CHANGED, too_few: TAKEN, gone: GONE}}
      TAKEN:
        say: {en: Those seats have just been taken., es: Esa mesa se acaba de ocupar.}
        next: CHECK
      CHANGED:
        say:
          en: >-
            Your table is now for {check_change.guests} on {check_change.date:date} at {check_change.time:time}.
            Your reference and deposit stay the same.
          es: >-
            Su mesa es ahora para {check_change.guests} el {check_change.date:date} a las {check_change.time:time}.
            La referencia y el depósito no cambian.
        end: changed
      KEPT:
        say: {en: Your booking stays as it was., es: Su reserva sigue igual.}
        end: kept
      GONE:
        say:
          en: That booking has been cancelled in the meantime, so I can't change it.
          es: Esa reserva se ha cancelado mientras tanto, así que no puedo cambiarla.
        end: closed
      CLOSED: {end: closed}
    rules:
      - {before: WISH, require: [identify.found], source: "booking.md#Finding your booking"}

  cancellation:
    description: {en: Cancel a booking, es: Cancelar una reserva}
    examples:
      - I need to cancel my reservation
      - cancel my reservation for Friday
      - please cancel my booking
      - can I cancel our table?
      - we can't make it tomorrow, please cancel the table
      - I can't make it on Saturday any more
      - we won't be able to come after all
      - I'd like to call off the dinner that I booked
    knowledge: [deposits.md, booking.md]
    states:
      IDENTIFY: {run: identify, on: {found: CONFIRM, closed: CLOSED}}
      CONFIRM:
        confirm:
          en: >-
            Your deposit of ${find_booking.deposit} is refunded, but with less than 24 hours to go the manager
            may keep half. Cancel your booking for {find_booking.guests} on {find_booking.date:date}
            at {find_booking.time:time}?
          es: >-
            Se le devuelve el depósito de {find_booking.deposit} USD, pero con menos de 24 horas de antelación
            el encargado puede retener la mitad. ¿Cancelo su reserva para {find_booking.guests}
            el {find_booking.date:date} a las {find_booking.time:time}?
        on: {yes: CANCEL, no: KEPT}
      CANCEL: {call: cancel_booking, on: {cancelled: DONE, gone: GONE}}
      DONE:
        say:
          en: Your booking is cancelled. The refund goes to the card that paid, within 3 to 5 business days.
          es: Su reserva está cancelada. El reembolso llegará a la tarjeta con la que pagó en 3 a 5 días hábiles.
        end: cancelled
      KEPT:
        say: {en: Your booking stays as it was., es: Su reserva sigue igual.}
        end: kept
      GONE:
        say: {en: That booking has already been cancelled., es: Esa reserva ya está cancelada.}
        end: closed
      CLOSED: {end: closed}
    rules:
      - {before: CONFIRM, require: [identify.found], source: "booking.md#Finding your booking"}

rules:
  - {before: change_booking, require: [identify.LOOK_UP.found, change.CHECK.free, change.CONFIRM.yes], source: "booking.md#Changing a booking"}
  - {before: cancel_booking, require: [identify.LOOK_UP.found, cancellation.CONFIRM.yes], source: "booking.md#Cancelling a booking"}
