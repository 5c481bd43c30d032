import pytest


@pytest.fixture
def save(tmp_path):
    """Write lines of text, or bytes, to a file."""

    def save(*lines, name="games.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(lines[0] if isinstance(lines[0], bytes) else "\n".join(lines).encode(encoding))
        return path

    return save
