"""The words that statements are read with. English and Chinese forms share one set of concepts.

In each table a line is `meaning: form, form ...`, and goes on while the next is indented. Chinese forms are separated
by spaces. A meaning is a run of concepts, `~signs` and `@markers`.
"""
