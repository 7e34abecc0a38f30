force:
  check_desk: closed
turns:
  - customer: return the kettle
  - customer: maya@example.com
  - customer: "246810"
    says: arrived 64 days ago
  - customer: I want to talk to a person
    state: person.PASS_ON
    says: Our team is away
