"""The models in use: opening their files, and noticing when one has been rebuilt."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from foreword.engine.languages import LanguageDetector
from foreword.engine.pipeline import Pipeline
from foreword.errors import ForewordError
from foreword.learning.known_words import KnownWords
from foreword.model.model_file import file_version
from foreword.model.vocabulary import Vocabulary
from foreword.runtime.background import Host
from foreword.settings import Settings
from foreword.text.cursor import Cursor
from foreword.text.english import is_english
from foreword.workspace.active_block import ActiveBlock


class Models:
    """A pipeline for each model file that the settings name. There is always at least one."""

    def __init__(self, paths: Sequence[Path], host: Host) -> None:
        """Open the models, or raise ForewordError. Call `configure` before using them."""
        self._host = host
        self.pipelines = [Pipeline(path, host) for path in paths]

    @property
    def vocabularies(self) -> list[Vocabulary]:
        return [pipeline.vocabulary for pipeline in self.pipelines]

    def configure(self, paths: Sequence[Path], settings: Settings) -> None:
        """Switch to these files and settings. If none of the files opens, the old models stay."""
        self._open(paths)
        # The network knows only English, so it serves the first English model.
        english = next((v for v in self.vocabularies if is_english(v.frequency_in_any_case)), None)
        for pipeline in self.pipelines:
            has_network = settings.neural and pipeline.vocabulary is english
            pipeline.configure(replace(settings, neural=has_network))
        self.known_words = KnownWords(self.vocabularies)
        self._detector = LanguageDetector(self.vocabularies)

    def have_changed_on_disk(self) -> bool:
        return any(file_version(path) != version for path, version in self._versions.items())

    def pipeline_for(self, block: ActiveBlock, cursor: Cursor) -> Pipeline:
        """Return the pipeline whose language fits the paragraph at the cursor."""
        return self.pipelines[self._detector.choose(block, cursor)]

    def close(self) -> None:
        for pipeline in self.pipelines:
            pipeline.close()

    def _open(self, paths: Sequence[Path]) -> None:
        """Open the files that are new or have changed, and tell the host of any that fail."""
        self._versions = {path: file_version(path) for path in paths}
        old = {pipeline.path: pipeline for pipeline in self.pipelines}
        opened, errors = [], []
        for path, version in self._versions.items():
            pipeline = old.get(path)
            try:
                if not pipeline or pipeline.file_version != version:
                    pipeline = Pipeline(path, self._host)
            except ForewordError as error:
                errors.append(str(error))
            if pipeline:
                opened.append(pipeline)
        self.pipelines = opened or self.pipelines
        for pipeline in old.values():
            if pipeline not in self.pipelines:
                pipeline.close()
        in_use = " and ".join(pipeline.path.name for pipeline in self.pipelines)
        problem = f"{' '.join(errors)} Until then, Foreword uses {in_use}." if errors else ""
        self._host.set_problem("model", problem)
