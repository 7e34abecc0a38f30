turns:
  - customer: why was I charged 35 dollars?
    state: verify.IDENTIFY
  - customer: "12345678"
  - customer: four three two one
    state: charges.EXPLAIN
    sources: [fees.md]
    says: overdraft fee of $35
