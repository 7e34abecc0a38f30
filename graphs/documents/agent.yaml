name: documents
knowledge: ../../knowledge/documents
disclosure: You are talking to the AI assistant of Quillmere. Ask for a person at any time.
test_data: >-
  Say "summarise a text", paste a few sentences, and then name a language or say "no translation".
  Summarising needs no model. Translating uses the one that HANDRAIL_MODEL names.

servers:
  quillmere:
    command: [python, server.py]
    env:
      HANDRAIL_MODEL: "${HANDRAIL_MODEL}"
      HANDRAIL_MODEL_OPTIONS: "${HANDRAIL_MODEL_OPTIONS}"
      OPENAI_BASE_URL: "${OPENAI_BASE_URL}"
      OPENAI_API_KEY: "${OPENAI_API_KEY}"

tools:
  summarise:
    server: quillmere
    parameters: [text]
    outcomes: [ok, too_short]
    outcome_field: outcome
    read_only: true
  translate:
    server: quillmere
    parameters: {text: summary, language: language}
    outcomes: [ok, needs_model]
    outcome_field: outcome
    read_only: true
    timeout: 90
    retries: 1

slots:
  text:
    type: text
    personal: true
    ask: Please paste the text.
  language:
    type: choice
    options:
      - English
      - French
      - German
      - Spanish
      - Italian
      - Portuguese
      - Korean
      - Japanese
      - Chinese
      - {value: none, label: no translation, aliases: [none, "don't translate"]}
    optional: true
    default: none
    description: the language to translate the summary into
    ask: Which language should I translate the summary into? You can also say "no translation".
  summary: {type: text, personal: true}
  written_in: {type: text}
  document: {type: text}

flows:
  summarise:
    description: Summarise a text and translate the summary
    examples:
      - summarise a text
      - can you summarize this article for me?
      - I need a summary in French
      - summarise my report and translate it into Spanish
      - give me the main points of a document
      - I have another text to shorten
      - translate something for me
    states:
      TEXT: {collect: [text], next: SUMMARISE}
      SUMMARISE: {call: summarise, on: {ok: FILE, too_short: TOO_SHORT}}
      TOO_SHORT: {say: That is too short to summarise. I need at least 12 words., clear: [text], next: TEXT}
      # Filing comes before the language, so that a change of language has no write to undo.
      FILE:
        set: {summary: "{summarise.summary}", written_in: "{summarise.language}"}
        call: file_document
        on: {ok: SUMMARY}
      SUMMARY: {say: "Summary: {summary}", set: {document: "{file_document.document}"}, next: LANGUAGE}
      LANGUAGE: {collect: [language], knowledge: [translating.md], next: NEEDED}
      NEEDED:
        branch: translation_need
        on: {needed: TRANSLATE, unwanted: UNWANTED, same_language: SAME_LANGUAGE}
      UNWANTED:
        say: I'll leave it untranslated.
        note: "Skipped translate: the customer wants no translation."
        next: DISCUSS
      SAME_LANGUAGE:
        say: The summary is already in {language}, so I skipped the translation.
        note: "Skipped translate: the summary is already in {language}."
        next: DISCUSS
      TRANSLATE: {call: translate, on: {ok: TRANSLATED, needs_model: NO_MODEL, error: FAILED}}
      TRANSLATED: {say: "In {language}: {translate.translation}", next: DISCUSS}
      NO_MODEL:
        say: Translating needs a model, and none is set up. Set HANDRAIL_MODEL to get translations.
        note: "Nothing was translated: no model is set up."
        next: DISCUSS
      FAILED: {confirm: "The translation failed. Shall I try again?", on: {yes: TRANSLATE, no: DISCUSS}}
      DISCUSS:
        say: Is there anything you would like to ask about it?
        open: Discuss the summary with the customer. Read the original for what the summary leaves out.
        tools: [read_original]
        on:
          finished:
            when: the customer has no more questions
            examples: ["that's all, thanks", "no, nothing else"]
            next: DONE
      DONE: {say: Glad I could help., end: done}
    rules:
      - {before: FILE, require: [SUMMARISE.ok]}
      - {before: TRANSLATE, require: [SUMMARISE.ok, NEEDED.needed]}
