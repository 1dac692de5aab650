import pytest

from memtend.core.agents.claude import loading as claude
from memtend.core.agents.starts import loads
from support import write


@pytest.fixture
def listed(tmp_path, monkeypatch):
    """Write files in the home folder, whose project is `shop`, and list what an agent loads."""
    monkeypatch.setattr(claude, "MANAGED_FOLDER", tmp_path / "managed")
    (tmp_path / "shop/.git").mkdir(parents=True)

    def listing(agent, files, start="shop", **options):
        write(tmp_path, files)
        found = loads(agent, tmp_path / start, tmp_path, **options)
        return [file._replace(path=file.path.relative_to(tmp_path).as_posix()) for file in found]

    return listing
