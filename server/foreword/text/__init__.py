"""Reading text: from a document's lines to its prose, and from prose to tokens.

`document` groups lines into blocks. A syntax (`syntax`, `syntaxes/`) strips a block's markup, and
`secrets/` hides its credentials. What is left is prose (`markers`), which `tokens` splits up.
Positions here are `str` indexes, and nothing here knows a model.
"""
