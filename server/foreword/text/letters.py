"""The phrases that open and close a letter, as patterns to be matched without regard to case."""

GREETING = "hi|hello|hey|dear|good (?:morning|afternoon|evening)|hallo|liebe[rs]?|bonjour|hola"
CLOSE = (
    "regards|wishes|best|cheers|thanks|thank you|sincerely|faithfully|yours|truly|love"
    "|grüße|cordialement|saludos"
)
