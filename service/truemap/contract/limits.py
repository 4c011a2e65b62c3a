"""The stated limits."""

from truemap.contract.schema import Schema, example


class Limits(Schema):
    """What the service accepts. Input past a limit is refused with a message that names it."""

    model_config = example(body_bytes=4 * 2**30, rows=2_000_000, dimensions=65_536)

    body_bytes: int = 4 * 2**30
    """The size of a request body, and of the arrays in a vector file once unpacked."""
    json_bytes: int = 512 * 2**20
    """The size of a JSON body."""
    rows: int = 2_000_000
    """Rows in a set."""
    dimensions: int = 65_536
    """Numbers in a vector."""
    text_length: int = 1024
    """Characters in an id or a label."""
    other_columns: int = 256
    """Columns that a set keeps beside its ids, labels and vectors."""
    other_bytes: int = 2**30
    """The size of those columns in one upload."""
    read_seconds: int = 300
    """Time to read one file of vectors."""
    files: int = 100_000
    """Files in an upload, and entries in an archive."""
    archive_bytes: int = 32 * 2**30
    """The size of an archive once unpacked."""
    mesh_bytes: int = 2**30
    """The size of one mesh file, with a glTF file's buffers, and of a 3MF file's models once unpacked."""
    faces: int = 20_000_000
    """Triangles in one mesh, after instancing."""
    scene_items: int = 5_000_000
    """Nodes in one mesh's scene, after instancing; also JSON values in glTF, and XML tags in COLLADA."""
    mesh_seconds: int = 300
    """Time to read and render one mesh, or to compare two."""
    queued_jobs: int = 1000
    """Jobs waiting in each queue."""
    waiting_requests: int = 64
    """Requests waiting for a page, a picture or a point, and as many again for an export."""


LIMITS = Limits()
