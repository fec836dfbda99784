"""Finding passwords and other secrets in prose, so that they are never learned or suggested.

A label is a word that announces a credential, such as `password`. Its value is the credential. To
hide a value is to put `OPAQUE_MARKER` in its place.

Every block of a document passes through these, which need no vocabulary:

- `labels` finds the labels.
- `values` finds a value on the same line as its label: `Password: swordfish`.
- `redaction` hides those, and also the lines, lists, columns and sections under a label.

Code that learns from prose applies two more, since it knows the vocabulary or has token ids:

- `unknown_words` hides out-of-vocabulary words near a label, and keys such as `Grobnitz-1987`.
- `seed_phrases` finds the recovery phrases of cryptocurrency wallets, which need no label.

`spans` does the replacing. Long keys that mix letters and digits need none of this, because the
tokeniser never takes them for words.
"""
