"""Makes the embeddings that the benchmarks search, from public data sets and models."""

import argparse
import gzip
import json
import re
import tarfile
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnxruntime
import spacy
from huggingface_hub import hf_hub_download
from tokenizers import Padding, Tokenizer, Truncation

from bench.embeddings import Floats, Sets, path_of, save

MODEL = "Xenova/all-MiniLM-L6-v2"
SENTENCES = 100_020
SIFT_ROWS = 277_350
QUERY_TOKENS = 32
TOKEN_DIMENSIONS = 128
BATCH = 64


def fashion(sources: Path) -> Floats:
    images = sorted(sources.rglob("*-images-idx3-ubyte.gz"))
    pixels = b"".join(gzip.decompress(path.read_bytes())[16:] for path in images)
    return np.frombuffer(pixels, np.uint8).reshape(-1, 28 * 28).astype(np.float32)


def sift(sources: Path) -> Floats:
    finder = cv2.SIFT_create(contrastThreshold=0.01)
    photos = [*sorted(sources.rglob("nature/*.jpg")), *sources.rglob("Elephants_5640x3172.jpg")]
    found = [
        finder.detectAndCompute(cv2.imread(str(photo), cv2.IMREAD_GRAYSCALE), None)[1]
        for photo in photos
    ]
    return np.vstack([descriptors for descriptors in found if descriptors is not None])[:SIFT_ROWS]


@cache
def language(sources: Path) -> Any:
    return spacy.load(next(sources.rglob("en_core_web_lg-*/config.cfg")).parent)


def word_sets(sources: Path, texts: list[str]) -> Sets:
    """As for the Word Mover's Distance, stop words and punctuation are left out."""
    return Sets.of(
        [
            np.array([w.vector for w in words if w.has_vector and w.is_alpha and not w.is_stop])
            for words in language(sources).tokenizer.pipe(texts)
        ]
    )


def token_vectors(texts: list[str], length: int | None = None) -> Iterator[tuple[int, Floats]]:
    """Each text's position and vectors. Texts of like length run together, to spare padding."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    model = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    tokenizer.truncation = Truncation(max_length=length or 256)
    tokenizer.padding = Padding(length=length)
    encoder = tokenizer.compile()
    order = iter(sorted(range(len(texts)), key=lambda i: len(texts[i])))
    while batch := list(islice(order, BATCH)):
        encodings = encoder.encode_batch([texts[i] for i in batch])
        ids = np.array([encoding.ids for encoding in encodings])
        mask = np.array([encoding.attention_mask for encoding in encodings])
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        for i, vectors, used in zip(batch, model.run(None, inputs)[0], mask, strict=True):
            yield i, vectors[: length or used.sum()]


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


def sentences(sources: Path) -> Floats:
    glosses = {
        gloss: None
        for part in sorted(sources.rglob("wordnet/data.*"))
        for gloss in re.findall(r" \| ([^;\n]+)", part.read_text())
    }
    means = {i: vectors.mean(axis=0) for i, vectors in token_vectors(list(glosses)[:SENTENCES])}
    return unit(np.array([means[i] for i in sorted(means)]))


def token_sets(texts: list[str], length: int | None = None) -> Sets:
    """Like ColBERT, this projects the tokens to few dimensions, and pads queries to one length."""
    projection = np.linalg.qr(np.random.default_rng(0).normal(size=(384, TOKEN_DIMENSIONS)))[0]
    found = {
        i: unit(vectors @ projection.astype(np.float32))
        for i, vectors in token_vectors(texts, length)
    }
    return Sets.of([found[i] for i in sorted(found)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--sources", type=Path, required=True)
    arguments = parser.parse_args()
    sources, passages = arguments.sources, arguments.data / "embeddings/msmarco5k.tar.xz"
    if not passages.is_file():
        parser.error(f"{passages} is missing; name the folder with DATA=...")

    def texts(name: str) -> list[str]:
        with tarfile.open(passages) as archive:
            lines = archive.extractfile(f"msmarco5k/{name}.jsonl")
            assert lines
            return [json.loads(line)["text"] for line in lines]

    makers: dict[str, Callable[[], Floats | Sets]] = {
        "fashion": lambda: fashion(sources),
        "words": lambda: language(sources).vocab.vectors.data,
        "word_passages": lambda: word_sets(sources, texts("corpus")),
        "sift": lambda: sift(sources),
        "token_queries": lambda: token_sets(texts("queries"), QUERY_TOKENS),
        "token_passages": lambda: token_sets(texts("corpus")),
        "sentences": lambda: sentences(sources),
    }
    for name, make in makers.items():
        if not path_of(name).is_file():
            print(f"Making {name}", flush=True)
            save(name, make())


if __name__ == "__main__":
    main()
