name: lead
knowledge: ../../knowledge/lead
disclosure: You are talking to the AI assistant of Shiftwren. Ask for a person at any time.
test_data: >-
  Say "tell me about Shiftwren", ask about its prices or features, and then say "I'd like a demo".

slots:
  name:
    type: name
    personal: true
    ask: What is your name?
    why: Our sales team would like to know whom to ask for.
  email:
    type: email
    personal: true
    label: email address
    ask: What email address can we reach you at? A phone number works too.
    why: Our sales team needs one way to reach you, by email or by phone.
  phone: {type: phone, personal: true, label: phone number, ask: "What phone number can we reach you on?"}
  team_size:
    type: integer
    min: 1
    optional: true
    cues: [staff, employees, people, team]
    description: how many people the visitor has to schedule
    ask: How many people are on your team? You can skip this.
    why: The size of your team tells us which plan to show you.
  contact: {type: text, personal: true}

flows:
  explore:
    description: Learn about Shiftwren
    examples:
      - tell me about Shiftwren
      - I'd like to know more about your product
      - I'm looking for scheduling software
      - I have a few questions
      - we need a better way to plan our shifts
      - I'm just looking around
    states:
      QUESTIONS:
        say: Shiftwren plans staff shifts. Ask me anything about it, or ask for a demo or a quote.
        open: >-
          Answer the visitor's questions about Shiftwren. Where it seems to suit them, mention that the
          sales team can give a demo or a quote. Never ask for contact details yourself.
        on:
          interested:
            when: the visitor wants a demo, a quote or a trial, or to hear from the sales team
            examples:
              - I'd like a demo
              - can you send me a quote?
              - have someone call me
              - sounds good, sign me up
              - I'm interested
              - I want to try it
            next: CAPTURE
          finished:
            when: the visitor has no more questions, or is not interested
            examples: ["that's all, thanks", "not for us", "no thanks, goodbye"]
            next: GOODBYE
      CAPTURE: {run: contact, on: {saved: CAPTURED, declined: DECLINED}}
      CAPTURED: {end: captured}
      DECLINED: {end: declined}
      GOODBYE: {say: Thank you for your interest in Shiftwren., end: left}

  contact:
    description: Get a demo or a quote from our sales team
    examples:
      - I'd like a demo
      - can you send me a quote?
      - please have someone from sales contact me
      - call me back
      - I want to start a trial
      - sign me up
      - I'd like to leave my details
    states:
      NAME: {collect: [name], next: REACH, on: {unable: STOP}}
      REACH:
        collect: {by_email: [email], by_phone: [phone]}
        on: {by_email: BY_EMAIL, by_phone: BY_PHONE, unable: STOP}
      BY_EMAIL: {set: {contact: "{email}"}, next: TEAM}
      BY_PHONE: {set: {contact: "{phone}"}, next: TEAM}
      TEAM: {collect: [team_size], next: CONSENT}
      CONSENT:
        say: "Team size: {team_size}."
        confirm: >-
          Do you agree that Shiftwren may store your details and contact you, {name}, at {contact} about
          its product? You can withdraw your consent at any time.
        knowledge: [privacy.md]
        on: {yes: SAVE, no: STOP}
      SAVE: {call: save_lead, on: {ok: DONE}}
      DONE: {say: "Thank you, {name}. Our sales team will be in touch within one business day.", end: saved}
      STOP: {say: "All right. I've passed nothing to our sales team, and nobody will contact you.", end: declined}
    rules:
      - {before: SAVE, require: [{any: [REACH.by_email, REACH.by_phone]}, CONSENT.yes]}
