"""Prints tests/fixtures/seqeval.json: seeded tag sequences, most ill-formed, as seqeval reads them.

Run it with seqeval 1.2.2, and a number of cases a scheme (60 for the fixture).
"""
import json
import random
import sys

from seqeval.metrics import classification_report
from seqeval.metrics.sequence_labeling import get_entities
from seqeval.scheme import BILOU, IOB1, IOB2, IOBES, Tokens

SCHEMES = {"iob1": (IOB1, "BI"), "iob2": (IOB2, "BI"), "iobes": (IOBES, "BIES"), "bilou": (BILOU, "BILU")}
random.seed(1)


def as_iobes(tags):
    """seqeval's lenient mode does not know L and U, so it is asked about their IOBES spelling."""
    return [{"L": "E", "U": "S"}.get(tag[0], tag[0]) + tag[1:] for tag in tags]


def scores(gold, predicted, **mode):
    report = classification_report(gold, predicted, output_dict=True, zero_division=0, **mode)
    keys = ["precision", "recall", "f1-score"]
    return {name.split()[0]: [report[name][key] for key in keys] for name in ["micro avg", "X", "Y"]}


def cases(name):
    scheme, prefixes = SCHEMES[name]
    tag = lambda: "O" if random.random() < 0.2 else random.choice(prefixes) + "-" + random.choice("XXXY")
    gold = [[tag() for _ in range(random.randint(1, 8))] for _ in range(int(sys.argv[1]))]
    predicted = [[tag() if random.random() < 0.25 else each for each in tags] for tags in gold]
    lenient = lambda tags: [f"{t}:{s}:{e + 1}" for t, s, e in get_entities(as_iobes(tags))]
    strict = lambda tags: [f"{e.tag}:{e.start}:{e.end}" for e in Tokens(tags, scheme).entities]
    return {
        "scheme": name,
        "conlleval": scores([*map(as_iobes, gold)], [*map(as_iobes, predicted)]),
        "strict": scores(gold, predicted, mode="strict", scheme=scheme),
        # Gold tags, predicted tags, and the gold tags' lenient and strict spans.
        "cases": [[" ".join(x) for x in (g, p, lenient(g), strict(g))] for g, p in zip(gold, predicted)],
    }


print(json.dumps([cases(name) for name in SCHEMES]).replace('], ["', '],\n["').replace(' {"scheme', '\n{"scheme'))
