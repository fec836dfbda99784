"""Offline next-word prediction for prose.

>>> import foreword
>>> foreword.predict("Thank", n=1)[0].text
'you'
"""

from foreword.api import Foreword, complete, predict
from foreword.errors import ForewordError, ForewordWarning
from foreword.results import Suggestion

__all__ = ["Foreword", "ForewordError", "ForewordWarning", "Suggestion", "complete", "predict"]
