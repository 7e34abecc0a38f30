name: millbrook_leisure
knowledge: knowledge

slots:
  sport: {type: choice, options: [badminton, squash, tennis, pickleball, basketball], ask: "Which sport is the court for?"}
  court_date: {type: date, min: today, max: +30d, ask: "Which day would you like to play?"}
  start_time: {type: time, min: "06:00", max: "21:00", ask: "What time would you like to start?"}
  name: {type: name, ask: "What name should I put it under?"}
  phone: {type: phone, personal: true, ask: "What is the best phone number for you?"}
  party_type: {type: choice, options: [pool, soccer, climbing, trampoline], ask: "Which kind of party would you like?"}
  party_date: {type: date, min: tomorrow, max: +6m, ask: "What date is the party?"}
  children: {type: integer, min: 5, max: 30, ask: "How many children are coming?"}
  catering: {type: boolean, ask: "Would you like us to provide the food?"}
  email: {type: email, personal: true, ask: "What is your email address?"}
  plan: {type: choice, options: [adult, student, senior, family, swim only], ask: "Which membership would you like?"}
  start_date: {type: date, min: today, max: +90d, ask: "When should the membership start?"}
  locker: {type: boolean, ask: "Would you like to rent a locker for $6 a month?"}

flows:
  court:
    description: Book a sports court for an hour
    examples: [I'd like to book a court, reserve a squash court, can we play badminton this week?, is there a tennis court free?, court booking]
    states:
      ASK: {collect: [sport, court_date, start_time, name, phone], next: CONFIRM}
      CONFIRM: {confirm: "Book a {sport} court on {court_date} at {start_time} for {name}, phone {phone}?", on: {yes: WRITE, no: STOP}}
      WRITE: {call: book_court, on: {ok: DONE}}
      DONE: {say: "Your court is booked. The reference is {book_court.reference}.", end: booked}
      STOP: {say: Nothing was booked., end: stopped}
    rules:
      - {before: WRITE, require: [CONFIRM.yes]}

  party:
    description: Book a children's birthday party
    examples: [I want to book a birthday party, can I have my son's party at the centre?, book a pool party for kids, arrange a children's party]
    states:
      ASK: {collect: [party_type, party_date, children, catering, email], next: CONFIRM}
      CONFIRM: {confirm: "Book a {party_type} party on {party_date} for {children} children (food provided: {catering}), with the details sent to {email}?", on: {yes: WRITE, no: STOP}}
      WRITE: {call: book_party, on: {ok: DONE}}
      DONE: {say: "The party is booked. The reference is {book_party.reference}.", end: booked}
      STOP: {say: Nothing was booked., end: stopped}
    rules:
      - {before: WRITE, require: [CONFIRM.yes]}

  join:
    description: Sign up for a membership of the centre
    examples: [I'd like to become a member, sign me up for a membership, I want to join the gym, start a family membership, how do I join?]
    states:
      ASK: {collect: [plan, start_date, name, email, locker], next: CONFIRM}
      CONFIRM: {confirm: "Start the {plan} membership on {start_date} for {name}, {email} (locker: {locker})?", on: {yes: WRITE, no: STOP}}
      WRITE: {call: create_membership, on: {ok: DONE}}
      DONE: {say: "Welcome to Millbrook. Your member number is {create_membership.reference}.", end: joined}
      STOP: {say: No membership was started., end: stopped}
    rules:
      - {before: WRITE, require: [CONFIRM.yes]}
