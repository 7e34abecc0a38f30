name: "store"
languages: ["en", "es", "fr", "de", "ko"]
timezone: "America/New_York"
slots:
  order:
    type: "choice"
    options: "{list_orders.orders}"
    label:
      en: "order"
      es: "pedido"
      fr: "commande"
      de: "Bestellung"
      ko: "주문"
    ask:
      en: "Which order?"
      es: "¿Qué pedido?"
      fr: "Quelle commande ?"
      de: "Welche Bestellung?"
      ko: "어느 주문인가요?"
  reason:
    type: "choice"
    options: ["Ordered by mistake", "Found it cheaper", "Delivery too slow", "No longer needed"]
    label:
      en: "reason"
      es: "motivo"
      fr: "motif"
      de: "Grund"
      ko: "사유"
    ask:
      en: "What is the reason?"
      es: "¿Cuál es el motivo?"
      fr: "Pour quel motif ?"
      de: "Aus welchem Grund?"
      ko: "사유가 무엇인가요?"
  address:
    type: "text"
    label:
      en: "address"
      es: "dirección"
      fr: "adresse"
      de: "Adresse"
      ko: "주소"
    ask:
      en: "What is the new address?"
      es: "¿Cuál es la nueva dirección?"
      fr: "Quelle est la nouvelle adresse ?"
      de: "Wie lautet die neue Adresse?"
      ko: "새 주소가 어떻게 되나요?"
  product:
    type: "choice"
    options: "{list_products.products}"
    label:
      en: "product"
      es: "producto"
      fr: "produit"
      de: "Artikel"
      ko: "상품"
    ask:
      en: "Which product?"
      es: "¿Qué producto?"
      fr: "Quel produit ?"
      de: "Welcher Artikel?"
      ko: "어떤 상품을 원하세요?"
  quantity:
    type: "integer"
    min: 1
    max: 50
    label:
      en: "quantity"
      es: "cantidad"
      fr: "quantité"
      de: "Menge"
      ko: "수량"
    ask:
      en: "How many?"
      es: "¿Cuántas unidades?"
      fr: "Combien ?"
      de: "Wie viele?"
      ko: "몇 개 필요하세요?"
  extras:
    type: "choice"
    many: true
    options: ["Gift wrap", "Greeting card", "Express shipping", "Extended warranty"]
    label:
      en: "extras"
      es: "extras"
      fr: "options"
      de: "Extras"
      ko: "추가 옵션"
    ask:
      en: "Which extras would you like?"
      es: "¿Qué extras desea?"
      fr: "Quelles options souhaitez-vous ?"
      de: "Welche Extras möchten Sie?"
      ko: "어떤 추가 옵션을 원하세요?"
flows:
  cancel_order:
    description:
      en: "Cancel an order"
      es: "Cancelar un pedido"
      fr: "Annuler une commande"
      de: "Eine Bestellung stornieren"
      ko: "주문 취소"
    examples: ["I want to cancel an order", "please cancel my order", "call off a purchase I made"]
    states:
      LOAD:
        call: "list_orders"
        on:
          ok: "DETAILS"
      DETAILS:
        collect: ["order", "reason"]
        next: "CONFIRM"
      CONFIRM:
        confirm:
          en: "Cancel {order} (reason: {reason})?"
          es: "¿Cancelo {order} (motivo: {reason})?"
          fr: "J'annule {order} (motif : {reason}) ?"
          de: "{order} stornieren (Grund: {reason})?"
          ko: "{order} 주문을 취소할까요? (사유: {reason})"
        on:
          yes: "WRITE"
          no: "STOP"
      WRITE:
        call: "submit_cancellation"
        on:
          ok: "DONE"
      DONE:
        say:
          en: "Done. Your reference is {submit_cancellation.reference}."
          es: "Listo. Su referencia es {submit_cancellation.reference}."
          fr: "C'est fait. Votre référence est {submit_cancellation.reference}."
          de: "Erledigt. Ihre Referenz ist {submit_cancellation.reference}."
          ko: "완료되었습니다. 접수 번호는 {submit_cancellation.reference}입니다."
        end: "done"
      STOP:
        say:
          en: "Your order is unchanged."
          es: "Su pedido sigue igual."
          fr: "Votre commande reste inchangée."
          de: "Ihre Bestellung bleibt unverändert."
          ko: "주문은 그대로 유지됩니다."
        end: "stopped"
    rules: [{"before": "WRITE", "require": ["CONFIRM.yes"]}]
  change_address:
    description:
      en: "Change a delivery address"
      es: "Cambiar una dirección de entrega"
      fr: "Modifier une adresse de livraison"
      de: "Eine Lieferadresse ändern"
      ko: "배송지 변경"
    examples: ["change my delivery address", "send my order somewhere else", "the shipping address is wrong"]
    states:
      LOAD:
        call: "list_orders"
        on:
          ok: "DETAILS"
      DETAILS:
        collect: ["order", "address"]
        next: "CONFIRM"
      CONFIRM:
        confirm:
          en: "Send {order} to {address}?"
          es: "¿Envío {order} a {address}?"
          fr: "J'envoie {order} à {address} ?"
          de: "{order} an {address} senden?"
          ko: "{order} 주문을 {address}(으)로 보낼까요?"
        on:
          yes: "WRITE"
          no: "STOP"
      WRITE:
        call: "update_address"
        on:
          ok: "DONE"
      DONE:
        say:
          en: "Done. Your reference is {update_address.reference}."
          es: "Listo. Su referencia es {update_address.reference}."
          fr: "C'est fait. Votre référence est {update_address.reference}."
          de: "Erledigt. Ihre Referenz ist {update_address.reference}."
          ko: "완료되었습니다. 접수 번호는 {update_address.reference}입니다."
        end: "done"
      STOP:
        say:
          en: "Your order is unchanged."
          es: "Su pedido sigue igual."
          fr: "Votre commande reste inchangée."
          de: "Ihre Bestellung bleibt unverändert."
          ko: "주문은 그대로 유지됩니다."
        end: "stopped"
    rules: [{"before": "WRITE", "require": ["CONFIRM.yes"]}]
  buy:
    description:
      en: "Buy a product"
      es: "Comprar un producto"
      fr: "Acheter un produit"
      de: "Einen Artikel kaufen"
      ko: "상품 구매"
    examples: ["I want to buy something", "I'd like to place a new order", "can I purchase some gear?"]
    states:
      LOAD:
        call: "list_products"
        on:
          ok: "DETAILS"
      DETAILS:
        collect: ["product", "quantity", "extras"]
        next: "CONFIRM"
      CONFIRM:
        confirm:
          en: "Order {quantity} × {product} with {extras}?"
          es: "¿Pido {quantity} × {product} con {extras}?"
          fr: "Je commande {quantity} × {product} avec {extras} ?"
          de: "{quantity} × {product} mit {extras} bestellen?"
          ko: "{product} {quantity}개를 {extras} 옵션으로 주문할까요?"
        on:
          yes: "WRITE"
          no: "STOP"
      WRITE:
        call: "place_order"
        on:
          ok: "DONE"
      DONE:
        say:
          en: "Done. Your reference is {place_order.reference}."
          es: "Listo. Su referencia es {place_order.reference}."
          fr: "C'est fait. Votre référence est {place_order.reference}."
          de: "Erledigt. Ihre Referenz ist {place_order.reference}."
          ko: "완료되었습니다. 접수 번호는 {place_order.reference}입니다."
        end: "done"
      STOP:
        say:
          en: "Nothing was ordered."
          es: "No se ha pedido nada."
          fr: "Rien n'a été commandé."
          de: "Es wurde nichts bestellt."
          ko: "주문하지 않았습니다."
        end: "stopped"
    rules: [{"before": "WRITE", "require": ["CONFIRM.yes"]}]
