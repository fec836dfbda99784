"""Reading a corpus: from files to tokenised chunks on disk.

`sources` lists the files, and `text_files` decodes each into *segments*, which are strings of whole
lines of about a megabyte. `read` turns those into training text, using `prose` to remove markup and
secrets, and `passages` and `holdout` to sample. `chunks` cuts that text into *chunks*, the unit of
work for one task, and tokenises them with `numbering`.
"""
