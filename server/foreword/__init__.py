"""Offline next-word prediction for prose.

>>> import foreword
>>> foreword.predict("Thank", n=1)[0].text
'you'
"""

from foreword.answers import Suggestion
from foreword.errors import ForewordError, ForewordWarning
from foreword.interface import Foreword, complete, predict

__all__ = ["Foreword", "ForewordError", "ForewordWarning", "Suggestion", "complete", "predict"]
