name: inn
knowledge: ../manuals

slots:
  check_in: {type: date, min: today, ask: "When do you arrive?"}
  check_out: {type: date, min: today, ask: "When do you leave?"}
  adults: {type: integer, min: 1, max: 6, ask: "How many adults?"}
  children: {type: integer, min: 0, max: 6, ask: "How many children?"}
  room: {type: choice, options: "{free_rooms.rooms}", ask: "Which room would you like?"}
  extras: {type: choice, options: [breakfast, parking, late checkout], many: true, optional: true, ask: "Any extras?"}
  guest: {type: name, ask: "Who is the booking for?", why: The front desk greets you by name.}
  wishes: {type: text, optional: true, label: special requests, ask: "Any special requests?"}
  pickup_time: {type: time, ask: "What time should the taxi come?"}
  riders: {type: integer, min: 1, max: 8, description: number of passengers, ask: "How many passengers?"}
  fare: {type: money, currency: USD, label: tip, ask: "How much would you like to tip?"}
  card: {type: card, ask: "Your card, please."}

flows:
  stay:
    description: Book a room
    examples: ["I'd like to book a room", "I need somewhere to stay", "reserve a room for two nights", "do you have a room from Friday to Sunday?"]
    states:
      DETAILS: {collect: [check_in, check_out, adults, children], next: ROOMS}
      ROOMS: {call: free_rooms, on: {ok: CHOOSE}}
      CHOOSE: {collect: [room, extras, guest, wishes], next: CONFIRM}
      CONFIRM: {confirm: "Book the {room} from {check_in} to {check_out} for {guest}?", on: {yes: BOOKED, no: DROPPED}}
      BOOKED: {say: Booked., end: booked}
      DROPPED: {say: Nothing was booked., end: dropped}
  taxi:
    description: Order a taxi
    examples: ["I need a taxi", "order me a cab", "can you get me a ride to the airport?"]
    states:
      DETAILS: {collect: [pickup_time, riders, fare], next: PAY}
      PAY: {collect: [card], call: charge, on: {ok: ORDERED}}
      ORDERED: {say: The taxi is ordered., end: ordered}
