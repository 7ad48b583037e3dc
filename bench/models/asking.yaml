description: Every agent asks a language model once a tick.
extends: opinion
minds: [{ use: llm }]
