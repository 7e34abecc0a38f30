"""The packs for Spanish, French, German and Korean. The replies are model-written."""

import re
from itertools import count

import pytest

from handrail import Agent, Definition
from handrail.language import Language, fields_of
from handrail.language.packs import pack
from handrail.slots import MASK
from tests.support import ScriptedModel, commands
from tests.understanding.support import NOW, lines

CODES = ("es", "fr", "de", "ko")
YES = ("yes",)
QUESTIONS = {
    "pay": {
        "en": "Send {amount} to {payee}?",
        "es": "¿Enviar {amount} a {payee}?",
        "fr": "Envoyer {amount} à {payee} ?",
        "de": "Soll ich {amount} an {payee} senden?",
        "ko": "{payee}에게 {amount}를 송금할까요?",
    },
    "cancel": {
        "en": "Cancel order {order}?",
        "es": "¿Quiere cancelar el pedido {order}?",
        "fr": "Voulez-vous annuler la commande {order} ?",
        "de": "Möchten Sie die Bestellung {order} stornieren?",
        "ko": "주문 {order}번을 취소할까요?",
    },
    "keep": {
        "en": "Keep order {order} rather than cancel it?",
        "es": "¿Mantener el pedido {order} en vez de cancelarlo?",
        "fr": "Garder la commande {order} au lieu de l'annuler ?",
        "de": "Möchten Sie die Bestellung {order} behalten, statt sie zu stornieren?",
        "ko": "주문 {order}번을 취소하지 않고 유지할까요?",
    },
    "policy": {
        "en": "Do you accept the cancellation policy?",
        "es": "¿Acepta la política de cancelación?",
        "fr": "Acceptez-vous les conditions d'annulation ?",
        "de": "Akzeptieren Sie die Stornierungsbedingungen?",
        "ko": "취소 규정에 동의하시나요?",
    },
    "print": {
        "en": "Print the receipt?",
        "es": "¿Imprimir el recibo?",
        "fr": "Dois-je imprimer le reçu ?",
        "de": "Soll ich den Beleg drucken?",
        "ko": "영수증을 출력할까요?",
    },
}
YESES = {
    "es": """
        sí | Si | ¡Sí, por favor! | claro que sí | vale | de acuerdo, gracias | adelante | Está bien
        sí, es correcto | por supuesto | perfecto, muchas gracias | sí, envíelo | sí, mándaselo
        Sí, hágalo por favor | confirmo | sí, 20 dólares a Bob | me parece bien | sí, puede enviarlo
        sí, está bien, gracias | Sí, envíe el dinero | sí, es correcto, envíelo | ok, dale
    """,
    "fr": """
        oui | Oui, merci ! | oui s'il vous plaît | d'accord | bien sûr | tout à fait | allez-y
        c'est parfait | oui, c'est bien ça | je confirme | ça me va | oui, envoyez-les | ok
        oui, vous pouvez l'envoyer | oui, 20 dollars à Bob | très bien, merci beaucoup | volontiers
        Oui, faites-le | oui, c'est bon | je suis d'accord | oui, envoyez l'argent
    """,
    "de": """
        ja | Ja, bitte! | ja gerne | genau | einverstanden | in Ordnung | ja, das stimmt | okay
        ja, bitte senden | Ja, senden Sie es | ja, 20 Dollar an Bob | das passt | natürlich
        ja, danke | ja, machen Sie das | perfekt, vielen Dank | ich bestätige | alles richtig
        ja, bitte überweisen | auf jeden Fall | Ja, bitte das Geld an Bob senden
    """,
    "ko": """
        네 | 예 | 네, 맞아요 | 좋아요 | 네 부탁드립니다 | 네, 감사합니다 | 네, 진행해 주세요
        네, 송금해 주세요 | 송금해주세요 | 네 보내 주세요 | 그렇게 해 주세요 | 동의합니다 | 넵!
        네, Bob에게 20달러 보내주세요 | 물론이죠 | 맞습니다 | 네~ | 응 | 네, 그대로 진행할게요
        네 송금 부탁드려요 | 네네
    """,
}
NOT_YESES = {
    "es": """
        ¿sí? | ¿sí | si es gratis | sí, si es gratis | sí, pero mañana | creo que sí | tal vez
        gracias
        no, gracias | así está bien | está bien, gracias | sí, a Alice | sí, 30 dólares | sí, espere
        sí, cancélelo | sí, no lo envíe | envíelo si es correcto | si es correcto, envíelo
        hágalo, si está bien | sí, la mitad | vale, ¿cuánto cuesta? | sí, cuando me paguen
        sí, ¿puedo usar otra cuenta? | sí, lo enviaré yo | bueno, no sé | sí, de Bob
        quiero cambiar | sí, cámbielo | compra | sí, ¿hay forma de pararlo?
    """,
    "fr": """
        oui ? | merci | ça va, merci | c'est bon, merci | non merci | oui, mais demain | peut-être
        oui si c'est gratuit | je pense que oui | oui, à Alice | oui, 30 dollars | oui, attendez
        oui, annulez-la | oui, ne l'envoyez pas | ok, combien ça coûte ? | oui, la moitié
        pas d'accord
        oui, à condition que Bob accepte | ouais, c'est ça | oui et non | oui, plus tard
        je passe | changer
    """,
    "de": """
        ja? | danke | nein danke | passt schon | ja, aber morgen | vielleicht | ich glaube ja
        ja ja
        ja, wenn es kostenlos ist | ja, an Alice | ja, 30 Dollar | ja, warten Sie | bitte | jein
        ja, bitte stornieren | ja, bitte nicht senden | ok, was kostet das? | ja, die Hälfte
        schon gut | ist alles richtig | ja, später | ja, gibt es ein anderes Konto?
        bitte ändern | ja, ändern
    """,
    "ko": """
        네? | 괜찮아요 | 네, 괜찮아요 | 감사합니다 | 됐어요 | 아마도요 | 글쎄요
        네, 무료면 보내 주세요
        네, 그런데 내일 보내 주세요 | 네, Alice에게 보내 주세요 | 네, 30달러 보내 주세요
        네, 잠깐만요
        네, 취소해 주세요 | 네, 송금하지 마세요 | 네 송금하지마세요 | 네, 안 보낼게요 | 송금할까요
        네, 절반만요 | 맞는 것 같아요 | 네, 나중에요 | 네, Alice에게 보낼 수 있나요? | 알겠습니다
        변경해 주세요 | 네, 변경할게요
    """,
}
CANCEL_IT = {
    "es": "Sí, por favor, cancélelo | sí, anúlalo | sí, quiero cancelar el pedido 12",
    "fr": "oui, annulez-la | oui, je veux l'annuler | oui, annulez la commande 12",
    "de": "ja, bitte stornieren | ja, stornieren Sie sie bitte | ja, die Bestellung 12 stornieren",
    "ko": "네, 취소해 주세요 | 네 취소할게요 | 네, 주문 12번을 취소해주세요",
}
NOT_THAT = {
    "es": "sí, envíelo | sí, cancele el pedido 13 | sí, no lo cancele | cancelar",
    "fr": "oui, envoyez-la | oui, annulez la commande 13 | oui, ne l'annulez pas | annuler",
    "de": "ja, bitte senden | ja, die Bestellung 13 stornieren | ja, nicht stornieren | abbrechen",
    "ko": "네, 보내 주세요 | 네, 주문 13번을 취소해주세요 | 네, 취소하지 마세요 | 취소",
}
PRINT_IT = {
    "es": "sí, imprímalo",
    "fr": "oui, imprimez-le",
    "de": "ja, bitte drucken",
    "ko": "네, 출력해 주세요",
}
WITH_A_QUESTION = {
    "es": "Sí, gracias. ¿Cuánto tarda en llegar? | sí, ¿y hay alguna comisión?",
    "fr": "Oui, merci. Combien de temps ça prend ? | oui, y a-t-il des frais ?",
    "de": "Ja, danke. Wie lange dauert das? | ja, und gibt es eine Gebühr?",
    "ko": "네, 감사합니다. 얼마나 걸리나요? | 네, 수수료는 얼마예요?",
}
WITH_A_REQUEST = {
    "es": "Sí, y también imprima el recibo",
    "fr": "Oui, et ensuite imprimez le reçu",
    "de": "Ja, und danach bitte den Beleg drucken",
    "ko": "네, 그리고 영수증도 출력해 주세요",
}
NOES = {
    "es": "no | No, gracias | claro que no",
    "fr": "non | Non, merci | pas du tout",
    "de": "nein | Nein, danke | lieber nicht",
    "ko": "아니요 | 아니요, 감사합니다 | 싫어요",
}
CANCELS = {
    "es": "cancelar | quiero cancelar, por favor",
    "fr": "annuler | je veux annuler",
    "de": "abbrechen | bitte abbrechen",
    "ko": "취소 | 취소해 주세요",
}
DO_NOT_CANCEL = {
    "es": "no quiero cancelar",
    "fr": "je ne veux pas annuler",
    "de": "bitte nicht abbrechen",
    "ko": "취소 안 할래요",
}
PERSON = {
    "es": "quiero hablar con una persona | un agente, por favor",
    "fr": "je voudrais parler à un conseiller | un humain svp",
    "de": "ich möchte mit einem Mitarbeiter sprechen | Kundenservice bitte",
    "ko": "상담원 연결해 주세요 | 상담원",
}
CARD = "4242 4242 4242 4242"
SECRETS = {
    "es": f"mi clave es 4821 | mi contraseña es girasol | {CARD}, vence el 12/34 y código 4821",
    "fr": f"mon code secret est 4821 | mon mot de passe est girasol | {CARD} expire fin 12/34",
    "de": f"meine Geheimzahl ist 4821 | mein Passwort lautet girasol | {CARD} gültig bis 12/34",
    "ko": f"비밀번호는 4821입니다 | 암호는 girasol7 | {CARD} 유효기간 12/34 보안코드 4821",
}


def each(table):
    cases = [(code, said) for code, text in table.items() for said in lines(text)]
    return pytest.mark.parametrize(("code", "said"), cases)


def definition():
    rest = {"wait": "forever", "on": {"done": "END"}}
    flows = {
        name: {
            "description": dict.fromkeys(question, name.upper()),
            "examples": [name],
            "states": {
                "SET": {"set": {"amount": 20, "payee": "Bob", "order": 12}, "next": "CONFIRM"},
                "CONFIRM": {"confirm": question, "on": {"yes": "YES", "no": "NO"}},
                "YES": rest,
                "NO": rest,
                "END": {"end": "done"},
            },
        }
        for name, question in QUESTIONS.items()
    }
    ask = dict.fromkeys(("en", *CODES), "PIN?")
    flows["unlock"] = {
        "description": dict.fromkeys(ask, "UNLOCK"),
        "examples": ["unlock"],
        "states": {"ASK": {"collect": ["pin"], "next": "END"}, "END": {"end": "done"}},
    }
    slots = {
        "amount": {"type": "money"},
        "payee": {"type": "choice", "options": ["Alice", "Bob"]},
        "order": {"type": "integer"},
        "pin": {"type": "pattern", "pattern": r"\d{4}", "secret": True, "ask": ask},
    }
    fields = {"name": "shop", "languages": ["en", *CODES], "slots": slots, "flows": flows}
    return Definition.model_validate(fields)


@pytest.fixture(scope="module")
def answer():
    """The reply to an answer. The model reads it as told to, or else is down."""
    model, numbers = ScriptedModel(), count()
    with Agent(definition(), model=model, store="memory", clock=lambda: NOW) as agent:

        def reply(code, flow, said, *read):
            conversation = f"c{next(numbers)}"
            model.outputs[:] = [commands(("start", flow))]
            assert agent.send(conversation, flow, language=code).state.startswith(flow)
            model.outputs[:] = [commands(*read)] if read else []
            return agent.send(conversation, said, language=code)

        reply.agent = agent
        yield reply


@pytest.mark.parametrize("code", CODES)
def test_a_pack_has_every_sentence_with_the_same_fields(code):
    def shapes(sentences):
        return {
            name: (fields_of(text), fields_of("".join(re.findall(r"\[.*?\]", text))))
            for name, text in sentences.items()
        }

    assert shapes(pack(code).sentences) == shapes(pack("en").sentences)
    assert pack(code).words.keys() <= pack("en").words.keys()


@each(YESES)
def test_a_yes_needs_no_model(answer, code, said):
    assert answer(code, "pay", said).state == "pay.YES"


@each(NOT_YESES)
def test_a_model_cannot_make_a_yes_of_anything_else(answer, code, said):
    assert answer(code, "pay", said, YES).state != "pay.YES"


@each(CANCEL_IT)
def test_cancel_it_is_a_yes_only_where_that_was_asked(answer, code, said):
    assert answer(code, "cancel", said).state == "cancel.YES"
    for flow in ("pay", "keep", "policy"):
        assert answer(code, flow, said, YES).state != f"{flow}.YES"


@each(NOT_THAT)
def test_another_deed_or_value_is_no_yes_to_cancelling(answer, code, said):
    assert answer(code, "cancel", said, YES).state != "cancel.YES"


@each(PRINT_IT)
def test_a_verb_that_no_list_has_may_be_said_again(answer, code, said):
    assert answer(code, "print", said).state == "print.YES"
    assert answer(code, "pay", said, YES).state != "pay.YES"


@each(WITH_A_QUESTION)
def test_a_question_may_follow_a_yes(answer, code, said):
    assert answer(code, "pay", said, YES).state == "pay.YES"


@each(WITH_A_REQUEST)
def test_a_request_may_follow_a_yes_if_it_starts_a_flow(answer, code, said):
    reply = answer(code, "pay", said, YES, ("start", "print"))
    assert (reply.state, reply.waiting[0]["state"]) == ("print.CONFIRM", "pay.YES")
    assert answer(code, "pay", said, YES).state == "pay.CONFIRM"


@each(NOES)
def test_a_no_needs_no_model(answer, code, said):
    assert answer(code, "pay", said).state == "pay.NO"


@pytest.mark.parametrize("said", ["cómo no", "sí, cómo no", "no hay problema"])
def test_a_spanish_yes_with_a_no_in_it_is_no_refusal(answer, said):
    assert answer("es", "pay", said).state != "pay.NO"


@each(CANCELS)
def test_a_cancel_needs_no_model(answer, code, said):
    reply = answer(code, "unlock", said)
    assert reply.state is None
    assert reply.text == Language(code=code).sentence("unhandled_cancel", step="")


@each(DO_NOT_CANCEL)
def test_a_negated_cancel_is_none(answer, code, said):
    cancelled = Language(code=code).sentence("unhandled_cancel", step="")
    reply = answer(code, "unlock", said)
    assert reply.state is not None and cancelled not in reply.text


@each(PERSON)
def test_a_request_for_a_person_needs_no_model(answer, code, said):
    assert answer(code, "unlock", said).text == pack(code).sentences["handoff"]


@each(SECRETS)
def test_a_secret_is_known_by_its_cue(answer, code, said):
    steps = answer.agent.steps(answer(code, "pay", said).conversation)
    (*_, stored) = (str(step.details) for step in steps if step.kind == "message")
    assert MASK in stored and not re.search("4821|4242|12/34|girasol", stored)


@pytest.mark.parametrize(
    ("taken", "in_english", "in_spanish"),
    [
        (["19:00"], "The nearest time with room is 5:30 PM.", "ese día: 17:30."),
        (["13:00", "15:30", "18:00", "20:30", "22:00"], "That day is full", "ese día: ninguno."),
    ],
)
def test_the_restaurant_gives_its_advice_in_either_language(home, taken, in_english, in_spanish):
    model = ScriptedModel()
    with Agent.load("reservation", model=model, store="memory", clock=lambda: NOW) as agent:

        def book(conversation, time, code):
            given = {"party_size": "12", "date": "2026-03-06", "time": time, "name": "Ana Paz"}
            sets = (("set", slot, value) for slot, value in given.items())
            model.outputs[:] = [commands(("start", "reservation"), *sets)]
            return agent.send(conversation, ", ".join(given.values()), language=code)

        for time in taken:
            assert book(time, time, "es").asking == "card"
        assert in_english in book("en", "19:00", "en").text
        spanish = book("es", "19:00", "es").text
        assert in_spanish in spanish and in_english not in spanish


def test_a_german_flow_keeps_the_capital_of_its_noun():
    states = {"END": {"end": "done"}}
    flows = {"pay": {"description": "Geld senden", "examples": ["pay"], "states": states}}
    german = Definition.model_validate({"name": "bank", "languages": ["de"], "flows": flows})
    with Agent(german, model=ScriptedModel(), store="memory") as agent:
        assert agent.send("c", "hallo").text == "Guten Tag! Sie können bei mir Geld senden."
