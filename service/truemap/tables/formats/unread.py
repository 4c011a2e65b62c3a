"""Formats that are not read, each with the line that converts it."""

import codecs
import re

from truemap.contract.errors import InvalidInput, quoted
from truemap.tables.raw import NamedFile

EMBED_FIRST = "Make vectors of it with a model, and send those."
SAVE = "numpy.save('vectors.npy', {})"
PYTORCH = (
    "a PyTorch file, which is a pickle, and could run any code. If you trust it, convert it: "
    + SAVE.format("torch.load(PATH, map_location='cpu').detach().float().numpy()")
)
SIGNATURES = {
    rb"version https://git-lfs": "a Git LFS pointer, not the file itself. Fetch that with: git lfs pull",
    rb"\x80\x02\x8a\x0a": PYTORCH,
    rb"\x80[\x02-\x05]": "a pickle, which could run any code. If you trust it, convert it: "
    "pandas.DataFrame(pandas.read_pickle(PATH)).to_parquet('vectors.parquet')",
    rb"\x89HDF|MATLAB 7\.3": "an HDF5 file. Convert it: " + SAVE.format("h5py.File(PATH)[NAME][:]"),
    rb"MATLAB 5": "a MATLAB file. Convert it: " + SAVE.format("scipy.io.loadmat(PATH)[NAME]"),
    rb"RD[XA][23]\n|X\n\0\0\0[\2\3]": "an R file. Convert it in R: write.csv(x, 'vectors.csv')",
    rb"SQLite format 3\0": "an SQLite database. Convert it: "
    "sqlite3 -csv -header PATH 'SELECT * FROM TABLE' > vectors.csv",
    rb"I(xF[2I]|xM[p2]|w[FP][lQ]|HNf)[^\0]{0,3}\0": "a FAISS index. Convert it: "
    + SAVE.format("faiss.read_index(PATH).reconstruct_n()"),
    rb"\xfd7zXZ": "compressed with xz. Unpack it: unxz PATH",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*": f"a picture. {EMBED_FIRST}",
    rb"%PDF-": f"a PDF document. {EMBED_FIRST}",
    rb"\s*<(?i:!doctype html|html)": "a web page. Download the file itself, not the page that shows it.",
    rb".{257}ustar": "a tar archive. Unpack it, and send the file of vectors: tar -xf PATH",
}
FVECS = "an .fvecs file. Convert it: a = numpy.fromfile(PATH, 'int32'); " + SAVE.format(
    "a.reshape(-1, a[0] + 1)[:, 1:].view('float32')"
)
BINARY_WORD_VECTORS = (
    "word2vec's binary format. Convert it: "
    "gensim.models.KeyedVectors.load_word2vec_format(PATH, binary=True).save_word2vec_format('vectors.vec')"
)
WIDE_BYTE_ORDER_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x19]")
MAX_CONTROL_SHARE = 0.01


def refuse_by_content(file: NamedFile, may_be_any_text: bool) -> None:
    """Without `may_be_any_text`, this also refuses whatever else is binary."""
    head = file.head
    for signature, description in SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            raise InvalidInput(f"{quoted(file.name)} is {description}")
    is_text = len(CONTROL_BYTES.findall(head)) <= MAX_CONTROL_SHARE * len(head)
    if is_text or may_be_any_text or head.startswith(WIDE_BYTE_ORDER_MARKS):
        return
    description = "binary, and in no format that is read. Save the vectors as .npy, Parquet or CSV."
    if re.match(rb"[0-9]+ [0-9]+\n", head):
        description = BINARY_WORD_VECTORS
    if file.name.lower().endswith(".fvecs"):
        description = FVECS
    raise InvalidInput(f"{quoted(file.name)} is {description}")


def unread_zip(name: str, members: list[str]) -> InvalidInput:
    if any(member.endswith("data.pkl") for member in members):
        return InvalidInput(f"{quoted(name)} is {PYTORCH}")
    if "indptr.npy" in members:
        convert = SAVE.format("scipy.sparse.load_npz(PATH).toarray()")
        return InvalidInput(f"{quoted(name)} is a sparse matrix. Convert it: {convert}")
    return InvalidInput(
        f"{quoted(name)} is a zip archive. Unpack it, and send the file of vectors: unzip PATH"
    )
