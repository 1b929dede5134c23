"""Prints tests/fixtures/features.json: what Python's transformers makes of some sentences.

python tests/features/reference.py sentence-transformers/all-MiniLM-L6-v2
"""
import json
import sys

import torch
from transformers import AutoModel, AutoTokenizer

SENTENCES = [
    "Phosphorylated STAT6 binds the IL-4 promoter .".split(),
    ["naïve", "東京", "🧬", "don't", "New York", "[SEP]"],
    ["Yes"],
    # Past the model's length. Its first tokens' rows come from the first window.
    "Some unremarkable cells divide , and others do not ;".split() * 70,
]
TOKENS, DIMENSIONS = 8, 6

name = sys.argv[1]
tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True)
model = AutoModel.from_pretrained(name).eval()


def rows(tokens):
    pieces = tokenizer(tokens, is_split_into_words=True, truncation=True, return_tensors="pt")
    with torch.no_grad():
        states = model(**pieces).last_hidden_state[0, :, :DIMENSIONS]
    for t in range(min(TOKENS, len(tokens))):
        mean = states[[word == t for word in pieces.word_ids()]].mean(0)
        yield [round(x, 4) for x in mean.tolist()]


print(json.dumps([{"tokens": tokens, "rows": list(rows(tokens))} for tokens in SENTENCES]))
