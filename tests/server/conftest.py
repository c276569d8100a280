import pytest

from foretype_models.predictor import Predictor
from foretype_server.engine.pool import ProjectPool
from foretype_server.engine.workspace import Workspace
from support.client import eventually
from support.projects import child_of, folder, new_folder, serve, weights  # noqa: F401


class Editor(Workspace):
    """A workspace in this process, with real children."""

    def snapshot(self, project):
        return self.locate(project / "Open.java")[1]

    def knows(self, project, word):
        return word in self.snapshot(project).counts.words.words

    def indexed(self):
        eventually(lambda: not self.status().indexing)
        return self

    def idle(self):
        eventually(lambda: not (status := self.status()).indexing and not status.learning)
        return self

    def save(self, path, text):
        self.edited(path, text)
        path.write_text(text)
        self.saved(path)


@pytest.fixture
def open_editor(weights):  # noqa: F811
    editors = []

    def start(*folders, learn=False):
        pool = ProjectPool(is_shared=False)
        editors.append(editor := Editor(Predictor(weights), learn, lambda: None, pool))
        for each in folders:
            editor.add_folder(each.root)
        return editor.indexed()

    yield start
    for editor in editors:
        editor.close()
