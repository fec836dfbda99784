"""The commonest English function words, whose presence suggests that text is a sentence."""

FUNCTION_WORDS = frozenset(
    """
    a about after all always an are as at be been before but by can could did do does for from had
    has have he her his how i if in into is it its me my never no not on or our she should so that
    the their them then there they this to too was we were what when who why will with would you
    your
    """.split()  # noqa: SIM905
)
