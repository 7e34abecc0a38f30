name: "clinic"
languages: ["en", "es", "fr", "de", "ko"]
timezone: "America/New_York"
slots:
  service:
    type: "choice"
    options: ["Physiotherapy", "Massage", "Yoga", "Pilates", "Acupuncture"]
    label:
      en: "service"
      es: "servicio"
      fr: "prestation"
      de: "Leistung"
      ko: "서비스"
    ask:
      en: "What would you like to book?"
      es: "¿Qué desea reservar?"
      fr: "Que souhaitez-vous réserver ?"
      de: "Was möchten Sie buchen?"
      ko: "어떤 서비스를 예약하시겠어요?"
  day:
    type: "date"
    min: "today"
    label:
      en: "day"
      es: "día"
      fr: "jour"
      de: "Tag"
      ko: "날짜"
    ask:
      en: "Which day?"
      es: "¿Qué día?"
      fr: "Quel jour ?"
      de: "An welchem Tag?"
      ko: "날짜는 언제로 하시겠어요?"
  start_time:
    type: "time"
    min: "08:00"
    max: "19:45"
    label:
      en: "time"
      es: "hora"
      fr: "heure"
      de: "Uhrzeit"
      ko: "시간"
    ask:
      en: "At what time?"
      es: "¿A qué hora?"
      fr: "À quelle heure ?"
      de: "Um wie viel Uhr?"
      ko: "몇 시로 하시겠어요?"
  people:
    type: "integer"
    min: 1
    max: 15
    label:
      en: "number of people"
      es: "número de personas"
      fr: "nombre de personnes"
      de: "Personenzahl"
      ko: "인원"
    ask:
      en: "For how many people?"
      es: "¿Para cuántas personas?"
      fr: "Pour combien de personnes ?"
      de: "Für wie viele Personen?"
      ko: "몇 분이신가요?"
  patient:
    type: "name"
    label:
      en: "name"
      es: "nombre"
      fr: "nom"
      de: "Name"
      ko: "이름"
    ask:
      en: "Under what name?"
      es: "¿A nombre de quién?"
      fr: "À quel nom ?"
      de: "Auf welchen Namen?"
      ko: "예약자 성함이 어떻게 되세요?"
  first_visit:
    type: "boolean"
    label:
      en: "first visit"
      es: "primera visita"
      fr: "première visite"
      de: "erster Besuch"
      ko: "첫 방문"
    ask:
      en: "Is this your first visit?"
      es: "¿Es su primera visita?"
      fr: "Est-ce votre première visite ?"
      de: "Ist das Ihr erster Besuch?"
      ko: "첫 방문이신가요?"
  note:
    type: "text"
    optional: true
    label:
      en: "note"
      es: "nota"
      fr: "remarque"
      de: "Hinweis"
      ko: "메모"
    ask:
      en: "Any note for the practitioner?"
      es: "¿Alguna nota para el profesional?"
      fr: "Une remarque pour le praticien ?"
      de: "Haben Sie einen Hinweis für das Team?"
      ko: "담당자에게 남길 메모가 있나요?"
  phone:
    type: "phone"
    label:
      en: "phone number"
      es: "teléfono"
      fr: "numéro de téléphone"
      de: "Telefonnummer"
      ko: "전화번호"
    ask:
      en: "What is your phone number?"
      es: "¿Cuál es su teléfono?"
      fr: "Quel est votre numéro de téléphone ?"
      de: "Wie lautet Ihre Telefonnummer?"
      ko: "전화번호가 어떻게 되세요?"
  amount:
    type: "money"
    currency: "USD"
    min: 1
    max: 5000
    label:
      en: "amount"
      es: "importe"
      fr: "montant"
      de: "Betrag"
      ko: "금액"
    ask:
      en: "How much would you like to pay?"
      es: "¿Cuánto desea pagar?"
      fr: "Combien souhaitez-vous payer ?"
      de: "Wie viel möchten Sie zahlen?"
      ko: "얼마를 결제하시겠어요?"
  method:
    type: "choice"
    options: ["Saved card", "Bank transfer", "PayPal"]
    label:
      en: "payment method"
      es: "forma de pago"
      fr: "moyen de paiement"
      de: "Zahlungsart"
      ko: "결제 수단"
    ask:
      en: "How would you like to pay?"
      es: "¿Cómo desea pagar?"
      fr: "Comment souhaitez-vous payer ?"
      de: "Wie möchten Sie zahlen?"
      ko: "어떻게 결제하시겠어요?"
  email:
    type: "email"
    label:
      en: "email"
      es: "correo electrónico"
      fr: "adresse e-mail"
      de: "E-Mail-Adresse"
      ko: "이메일"
    ask:
      en: "Which email should the receipt go to?"
      es: "¿A qué correo enviamos el recibo?"
      fr: "À quelle adresse e-mail envoyer le reçu ?"
      de: "An welche E-Mail-Adresse soll die Quittung gehen?"
      ko: "영수증을 받을 이메일 주소를 알려 주세요."
flows:
  book:
    description:
      en: "Book an appointment or class"
      es: "Reservar una cita o clase"
      fr: "Réserver un rendez-vous ou un cours"
      de: "Einen Termin oder Kurs buchen"
      ko: "진료 또는 수업 예약"
    examples: ["I'd like to book an appointment", "sign me up for a class", "can I schedule a session?"]
    states:
      DETAILS:
        collect: ["service", "day", "start_time", "people", "patient", "first_visit", "note", "phone"]
        next: "CONFIRM"
      CONFIRM:
        confirm:
          en: "Book {service} on {day} at {start_time} for {people}, under {patient} (first visit: {first_visit}; note: {note}; phone: {phone})?"
          es: "¿Reservo {service} el {day} a las {start_time} para {people}, a nombre de {patient} (primera visita: {first_visit}; nota: {note}; teléfono: {phone})?"
          fr: "Je réserve {service} le {day} à {start_time} pour {people}, au nom de {patient} (première visite : {first_visit} ; remarque : {note} ; téléphone : {phone}) ?"
          de: "{service} am {day} um {start_time} für {people} auf den Namen {patient} buchen (erster Besuch: {first_visit}; Hinweis: {note}; Telefon: {phone})?"
          ko: "{day} {start_time}, {service}, {people}명, {patient} 님으로 예약할까요? (첫 방문: {first_visit}, 메모: {note}, 전화: {phone})"
        on:
          yes: "WRITE"
          no: "STOP"
      WRITE:
        call: "book_visit"
        on:
          ok: "DONE"
      DONE:
        say:
          en: "Done. Your reference is {book_visit.reference}."
          es: "Listo. Su referencia es {book_visit.reference}."
          fr: "C'est fait. Votre référence est {book_visit.reference}."
          de: "Erledigt. Ihre Referenz ist {book_visit.reference}."
          ko: "완료되었습니다. 접수 번호는 {book_visit.reference}입니다."
        end: "done"
      STOP:
        say:
          en: "Nothing was booked."
          es: "No se ha reservado nada."
          fr: "Rien n'a été réservé."
          de: "Es wurde nichts gebucht."
          ko: "예약하지 않았습니다."
        end: "stopped"
    rules: [{"before": "WRITE", "require": ["CONFIRM.yes"]}]
  pay:
    description:
      en: "Pay a bill"
      es: "Pagar una factura"
      fr: "Payer une facture"
      de: "Eine Rechnung bezahlen"
      ko: "진료비 결제"
    examples: ["I want to pay my bill", "make a payment", "can I settle an invoice?"]
    states:
      DETAILS:
        collect: ["amount", "method", "email"]
        next: "CONFIRM"
      CONFIRM:
        confirm:
          en: "Pay {amount} by {method}, with the receipt to {email}?"
          es: "¿Pagar {amount} con {method} y enviar el recibo a {email}?"
          fr: "Payer {amount} par {method}, avec le reçu à {email} ?"
          de: "{amount} per {method} zahlen, Quittung an {email}?"
          ko: "{amount}을 {method}(으)로 결제하고 영수증을 {email}(으)로 보낼까요?"
        on:
          yes: "WRITE"
          no: "STOP"
      WRITE:
        call: "pay_bill"
        on:
          ok: "DONE"
      DONE:
        say:
          en: "Done. Your reference is {pay_bill.reference}."
          es: "Listo. Su referencia es {pay_bill.reference}."
          fr: "C'est fait. Votre référence est {pay_bill.reference}."
          de: "Erledigt. Ihre Referenz ist {pay_bill.reference}."
          ko: "완료되었습니다. 접수 번호는 {pay_bill.reference}입니다."
        end: "done"
      STOP:
        say:
          en: "Nothing was paid."
          es: "No se ha pagado nada."
          fr: "Rien n'a été payé."
          de: "Es wurde nichts bezahlt."
          ko: "결제하지 않았습니다."
        end: "stopped"
    rules: [{"before": "WRITE", "require": ["CONFIRM.yes"]}]
